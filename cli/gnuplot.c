#include "gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "text.h"

/* Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white. */
const char *const colours[COLOUR_COUNT] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                           "#E69F00", "#56B4E9", "#000000"};

exit_status picture_format_of(const char *path, picture_format *format)
{
    static const char *const endings[] = {
        [PICTURE_PNG] = ".png", [PICTURE_SVG] = ".svg", [PICTURE_PDF] = ".pdf"};
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (ends_with(path, endings[i])) {
            *format = (picture_format)i;
            return DONE;
        }
    return refuse("a picture's name must end in .png, .svg or .pdf, unlike '%s'", path);
}

void write_terminal(FILE *script, picture_format format, int width, int height)
{
    fputs("set encoding utf8\nset terminal ", script);
    if (format == PICTURE_PNG) /* two pixels to the point */
        fprintf(script, "pngcairo size %d,%d fontscale 1.5 linewidth 2 pointscale 2", 2 * width,
                2 * height);
    else if (format == PICTURE_SVG)
        fprintf(script, "svg size %d,%d", width, height);
    else
        fprintf(script, "pdfcairo size %gin,%gin fontscale 0.75 linewidth 2", width / 72.0,
                height / 72.0);
    fputs(" enhanced font 'sans,12' background 'white'\n", script);
}

/* Octal escapes leave gnuplot's scanner nothing to act on. Single quotes would not do: it misreads
 * a doubled one at a string's start. Digits are escaped too, lest they lengthen an escape. */
void write_quoted(FILE *script, const char *text)
{
    char *valid = as_utf8(text);
    fputc('"', script);
    for (const unsigned char *at = (unsigned char *)valid; *at; at++) {
        if (isalpha(*at) || !isascii(*at))
            fputc(*at, script);
        else
            fprintf(script, "\\%03o", iscntrl(*at) ? ' ' : *at);
    }
    fputc('"', script);
    free(valid);
}

void write_fitted(FILE *script, const char *text, int points)
{
    const size_t room = (size_t)points / LETTER_WIDTH;
    if (strlen(text) <= room) {
        write_quoted(script, text);
        return;
    }
    const char *head_end = text + room / 3;
    const char *tail = text + strlen(text) - 2 * room / 3;
    while ((*head_end & 0xC0) == 0x80) /* never cut within a UTF-8 character */
        head_end++;
    while ((*tail & 0xC0) == 0x80)
        tail++;
    char *shortened = format_text("%.*s\xE2\x80\xA6%s", (int)(head_end - text), text, tail);
    write_quoted(script, shortened);
    free(shortened);
}

/* The picture comes back on standard output, so gnuplot never has to interpret a file's name. */
static exit_status run_gnuplot(FILE *script, FILE *picture)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);
    char *const words[] = {"gnuplot", "--default-settings", NULL};
    pid_t child = 0;
    const int cause = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0)
        return fail("cannot run gnuplot: %s; on Debian or Ubuntu, install gnuplot-nox",
                    strerror(cause));
    int outcome = 0;
    if (waitpid(child, &outcome, 0) < 0 || !WIFEXITED(outcome) || WEXITSTATUS(outcome) != 0)
        return fail("gnuplot could not draw the picture");
    return DONE;
}

static exit_status render(FILE *script, FILE *picture, const char *path)
{
    if (fflush(script) != 0 || ferror(script))
        return fail("cannot write gnuplot's script: %s", strerror(errno));
    rewind(script);
    TRY(run_gnuplot(script, picture));
    rewind(picture);
    file_content content = {0};
    exit_status status = read_stream(picture, path, &content);
    if (status == DONE)
        status = write_file(path, write_content, &content);
    free(content.bytes);
    return status;
}

static FILE *open_memory_file(void)
{
    return allocated(fdopen(memfd_create("throng", MFD_CLOEXEC), "w+"));
}

exit_status draw_picture(const char *path, file_writer *write_script, const void *subject)
{
    FILE *script = open_memory_file();
    FILE *picture = open_memory_file();
    write_script(script, subject);
    const exit_status status = render(script, picture, path);
    fclose(script);
    fclose(picture);
    return status;
}
