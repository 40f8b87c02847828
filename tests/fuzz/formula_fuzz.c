/* The formula parser, and the C that is written from whatever it accepts. */
#include <stdlib.h>
#include <string.h>

#include "../../lib/formula/formula.h"
#include "bundle.h"

static void check_code(char *code)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzAN_0123456789 \n=+-*/.,;()[]|?:";
    if (!code || code[strspn(code, harmless)] || strstr(code, "secret") || strstr(code, "/*") ||
        strstr(code, "//"))
        abort();
    free(code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    const formula_variables variables = {3, (char *[]){"secret", NULL, "exp"}};
    formula_list parsed = {0};
    if (parse_expression(text, variables, &parsed) == THRONG_OK)
        check_code(value_in_c(parsed.items));
    else if (parse_constraint(text, variables, &parsed) == THRONG_OK)
        check_code(violation_in_c(&parsed, 1e-4));
    for (int i = 0; i < parsed.count; i++)
        formula_value(&parsed.items[i], (double[]){0.5, -2, 0});
    free_formulas(&parsed);
    free(text);
    return 0;
}
