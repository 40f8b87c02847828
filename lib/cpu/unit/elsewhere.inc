/* Follows a source, and declares the entries that it shares with another file. A file that defines
 * one in another form would be called wrongly, so each names its form to the linker. */
#ifdef THRONG_OBJECTIVE_H
#define THRONG_VALUE_ throng_real
#define THRONG_AND_DATA_ , const throng_data *
#define THRONG_FORM_ throng_needs_every_entry_in_the_long_form
#else
#define THRONG_VALUE_ double
#define THRONG_AND_DATA_
#define THRONG_FORM_ throng_needs_every_entry_in_the_plain_form
#endif

#if THRONG_DECLARES_OBJECTIVE && defined(THRONG_SEVERAL_OBJECTIVES)
#if defined(THRONG_PERMUTATION)
void objectives(const int *, int THRONG_AND_DATA_, THRONG_VALUE_ *);
#elif defined(THRONG_CONSTRAINED)
void objectives(const THRONG_VALUE_ *, int THRONG_AND_DATA_, THRONG_VALUE_ *, THRONG_VALUE_ *);
#else
void objectives(const THRONG_VALUE_ *, int THRONG_AND_DATA_, THRONG_VALUE_ *);
#endif
#elif THRONG_DECLARES_OBJECTIVE && defined(THRONG_PERMUTATION)
THRONG_VALUE_ objective(const int *, int THRONG_AND_DATA_);
#elif THRONG_DECLARES_OBJECTIVE && defined(THRONG_CONSTRAINED)
THRONG_VALUE_ objective(const THRONG_VALUE_ *, int THRONG_AND_DATA_, THRONG_VALUE_ *);
#elif THRONG_DECLARES_OBJECTIVE
THRONG_VALUE_ objective(const THRONG_VALUE_ *, int THRONG_AND_DATA_);
#endif

#if defined(THRONG_HAS_SWAP_DELTA)
THRONG_VALUE_ swap_delta(const int *, int, int, int THRONG_AND_DATA_);
#elif defined(THRONG_GRADIENT_ENTRY)
THRONG_VALUE_ objective_gradient(const THRONG_VALUE_ *, int THRONG_AND_DATA_, THRONG_VALUE_ *);
#endif

#if THRONG_GIVES_FORM
const char THRONG_FORM_ = 0;
#elif THRONG_NEEDS_FORM
extern const char THRONG_FORM_;
static const char *const throng_form __attribute__((used)) = &THRONG_FORM_;
#endif
