/* The parsers of formulas and of models, and the C that is written from whatever they accept. */
#include <stdlib.h>
#include <string.h>

#include <throng/support/text.h>

#include "../../lib/formula/formula.h"
#include "../../problems/fit/model.h"
#include "bundle.h"

static void check_code(char *code)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzACEFGHILMNOPQRSTU_0123456789 \n=+-*/.,;()[]|&?:!<>{}";
    if (!code || code[strspn(code, harmless)] || strstr(code, "secret") || strstr(code, "/*") ||
        strstr(code, "//"))
        abort();
    free(code);
}

static void read_as_model(const char *text, const char *source)
{
    fit_column columns[] = {{.name = "t"}, {.name = "secret"}, {.name = "Y"}};
    const fit_request request = {
        (char *)text, {"mine.c", source}, {{.name = "a"}, {.name = "b"}}, 2, .columns = columns, 3};
    fit_model *model = NULL;
    throng_text code;
    if (read_model(&request, &model) == THRONG_OK && throng_open_text(&code)) {
        write_model_code(code.stream, model);
        check_code(throng_close_text(&code));
    }
    free_fit_model(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    const formula_variables variables = {3, (char *[]){"secret", NULL, "exp"}};
    throng_formula_list parsed = {0};
    if (parse_expression(text, variables, &parsed) == THRONG_OK)
        check_code(value_in_c(parsed.items));
    else if (parse_constraint(text, variables, &parsed) == THRONG_OK)
        check_code(violation_in_c(&parsed, 1e-4));
    for (int i = 0; i < parsed.count; i++)
        throng_formula_value(&parsed.items[i], (double[]){0.5, -2, 0});
    throng_free_formulas(&parsed);
    read_as_model(text, NULL);
    read_as_model(text, "");
    free(text);
    return 0;
}
