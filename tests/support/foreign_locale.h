#ifndef THRONG_TESTS_FOREIGN_LOCALE_H
#define THRONG_TESTS_FOREIGN_LOCALE_H

/* Puts this process in a locale that has a decimal comma and where, as in Turkish, 'I' is not the
 * capital of 'i'. The locale is made on the spot, so none needs to be installed. */
void enter_foreign_locale(void);

#endif
