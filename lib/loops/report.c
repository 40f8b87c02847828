/* What becomes of each loop, in words. */
#include <string.h>

#include "study.h"

static void put_sharing(FILE *out, const syntax_tree *tree, const loop_region *loop)
{
    static const char *const verbs[] = {[REDUCE_SUM] = "the sum",
                                        [REDUCE_PRODUCT] = "the product",
                                        [REDUCE_MIN] = "the minimum",
                                        [REDUCE_MAX] = "the maximum"};
    const loop_plan *plan = &loop->plan;
    const int ways = plan->body_width ? plan->width / plan->body_width : 0;
    fputs(ways ? "shared on a GPU among " : "shared among ", out);
    if (plan->chunks > 0)
        fprintf(out, "up to %d %s%s", plan->chunks, ways ? "blocks" : "threads",
                ways > 1 || plan->is_vectorised ? ", each with " : "");
    if (plan->is_vectorised)
        fputs("SIMD lanes", out);
    if (ways > 1 && plan->body_width > 1)
        fprintf(out, "%d groups of %d threads", ways, plan->body_width);
    else if (ways > 1)
        fprintf(out, "%d threads", ways);
    for (const loop_reduction *one = loop->reductions; one; one = one->next) {
        const syntax_node *lvalue = one->place->node;
        fprintf(out, "%s%s `%.*s`", one == loop->reductions ? ", for " : " and ", verbs[one->kind],
                (int)strcspn(tree->text + lvalue->start, "\n") < lvalue->end - lvalue->start
                    ? (int)strcspn(tree->text + lvalue->start, "\n")
                    : lvalue->end - lvalue->start,
                tree->text + lvalue->start);
    }
    fputs(loop->is_vouched_for ? ", on the word of its pragma" : "", out);
}

static void put_outcome(FILE *out, const syntax_tree *tree, const loop_region *loop,
                        const char *obstacle)
{
    const loop_region *shared = loop;
    while (shared && !is_shared(shared))
        shared = shared->parent;
    if (shared == loop)
        put_sharing(out, tree, loop);
    else if (loop->obstacle || obstacle)
        fprintf(out, "not shared: %s", loop->obstacle ? loop->obstacle : obstacle);
    else if (shared)
        fprintf(out, "not shared: it runs within the shared loop at line %d",
                line_at(tree, shared->node->start).number);
    else if (loop->needs_lockstep)
        fputs("not shared: `omp simd` does not allow threads, as `omp parallel for` would", out);
    else if (loop->plan.hindrance)
        fprintf(out, "not shared: %s", loop->plan.hindrance);
    else if (loop->frame->is_fixed)
        fputs("not shared: its function has static variables, or is called by pointer", out);
    else
        fputs("not shared: it is independent, but sharing it would not pay", out);
}

/* throng's own headers have loops too. */
static bool begins_line(FILE *out, const syntax_tree *tree, const syntax_node *node)
{
    if (!is_loop_statement(node))
        return false;
    const source_line line = line_at(tree, node->start);
    const bool is_once = node->kind == CXCursor_DoStmt &&
                         bare(last_child(node))->kind == CXCursor_IntegerLiteral &&
                         tree->text[bare(last_child(node))->start] == '0';
    if (is_once || strstr(line.file, "throng/ode.h") || strstr(line.file, "throng/detail/"))
        return false;
    fprintf(out, "%s:%d: ", line.file, line.number);
    return true;
}

/* Of the calls that reach a loop, the one that shares it speaks for it, or else the heaviest. */
static const loop_region *spokesman(const loop_study *studies, int count, const syntax_node *node)
{
    const loop_region *best = NULL;
    for (const loop_study *study = studies; study < studies + count; study++)
        EACH_REGION_WITHIN (loop, study->entry)
            if (loop->node == node &&
                (!best || is_shared(loop) > is_shared(best) ||
                 (is_shared(loop) == is_shared(best) && loop->work > best->work)))
                best = loop;
    return best;
}

void write_report(FILE *out, const loop_study *studies, int count, const char *obstacle)
{
    const syntax_tree *tree = studies->tree;
    EACH_WITHIN (node, tree->root) {
        if (!begins_line(out, tree, node))
            continue;
        const loop_region *loop = spokesman(studies, count, node);
        if (loop)
            put_outcome(out, tree, loop, obstacle);
        else
            fprintf(out, "not shared: `%s` does not call it", studies->entry->function->name);
        fputc('\n', out);
    }
}

void write_refusal(FILE *out, const syntax_tree *tree, const char *obstacle)
{
    EACH_WITHIN (node, tree->root)
        if (begins_line(out, tree, node))
            fprintf(out, "as written: %s\n", obstacle);
}
