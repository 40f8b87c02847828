#include "foreign_locale.h"

#include <locale.h>
#include <stdlib.h>

#include "harness.h"
#include "shell.h"

static const char characters[] = "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\n"
                                 "CHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n";
static const char definition[] =
    "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n"
    "LC_CTYPE\ntoupper (<U0061>,<U0041>)\ntolower (<U0041>,<U0061>)\nEND LC_CTYPE\n";

void enter_foreign_locale(void)
{
    /* Status 1 is for the warnings about the categories left out. */
    shell_output(text("localedef -c -f '%s' -i '%s' '%s' || [ $? = 1 ]",
                      write_scratch("characters", characters),
                      write_scratch("definition", definition), scratch_path("foreign")));
    setenv("LOCPATH", scratch_path(""), 1);
    ck_assert(setlocale(LC_NUMERIC, "foreign") && setlocale(LC_CTYPE, "foreign"));
    ck_assert_str_eq(text("%g", 1.5), "1,5");
}
