/* libclang's C API. It is large and optional, so it is loaded when a source is first parsed. */
#ifndef THRONG_LIB_SYNTAX_LIBCLANG_H
#define THRONG_LIB_SYNTAX_LIBCLANG_H

#include <clang-c/Index.h>

#include <throng/throng.h>

/* clang-format off */
#define LIBCLANG_FUNCTIONS(X)                                                                      \
    X(createIndex) X(disposeIndex) X(parseTranslationUnit2) X(disposeTranslationUnit)              \
    X(toggleCrashRecovery)                                                                         \
    X(getNumDiagnostics) X(getDiagnostic) X(getDiagnosticSeverity) X(formatDiagnostic)             \
    X(disposeDiagnostic) X(getCString) X(disposeString)                                            \
    X(getFile) X(getLocationForOffset) X(getExpansionLocation)                                     \
    X(getPresumedLocation) X(getRange) X(getRangeStart) X(getRangeEnd)                             \
    X(tokenize) X(getTokenExtent) X(disposeTokens)                                                 \
    X(getTranslationUnitCursor) X(visitChildren) X(getCursorKind) X(getCursorExtent)               \
    X(getCursorLocation) X(getCursorSpelling) X(getCursorType) X(getCursorReferenced)              \
    X(getCursorDefinition) X(getCanonicalCursor) X(Cursor_isNull) X(equalCursors)                  \
    X(isDeclaration) X(isExpression) X(isCursorDefinition) X(getCursorLinkage)                     \
    X(Cursor_getStorageClass) X(Cursor_getVarDeclInitializer) X(Cursor_hasVarDeclGlobalStorage)    \
    X(Cursor_isBitField) X(Cursor_Evaluate)                                                        \
    X(EvalResult_getKind) X(EvalResult_getAsLongLong) X(EvalResult_dispose)                        \
    X(getCanonicalType) X(getTypeSpelling) X(getTypeDeclaration) X(getPointeeType)                 \
    X(getArrayElementType) X(getElementType) X(getArraySize) X(Type_getSizeOf)                     \
    X(Type_visitFields) X(getResultType) X(getNumArgTypes) X(getArgType)                           \
    X(isConstQualifiedType) X(isVolatileQualifiedType) X(equalTypes)                               \
    X(getFileLocation) X(getDiagnosticLocation) X(Cursor_isAnonymousRecordDecl)                    \
    X(Cursor_getNumArguments) X(Cursor_getArgument) X(Type_getOffsetOf) X(EvalResult_getAsDouble)
/* clang-format on */

typedef struct libclang_table {
#define LIBCLANG_MEMBER(name) __typeof__(clang_##name) *name; /* NOLINT(*-parentheses) */
    LIBCLANG_FUNCTIONS(LIBCLANG_MEMBER)
} libclang_table;

/* Filled in once, by the first load_libclang. */
extern libclang_table clang;

/* Fails as unavailable, with how to install it. */
throng_status load_libclang(void);

#endif
