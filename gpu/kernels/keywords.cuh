/* Words that are free in C. translated.cuh takes some back for a while, and includes this again. */
#if !THRONG_CONSTANT_DIM
#define template throng_template
#endif
#define catch throng_catch
#define class throng_class
#define concept throng_concept
#define delete throng_delete
#define explicit throng_explicit
#define export throng_export
#define friend throng_friend
#define mutable throng_mutable
#define namespace throng_namespace
#define new throng_new
#define operator throng_operator
#define private throng_private
#define protected throng_protected
#define public throng_public
#define requires throng_requires
#define this throng_this
#define throw throng_throw
#define try throng_try
#define typename throng_typename
#define using throng_using
#define virtual throng_virtual
