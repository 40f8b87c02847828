#include "elf_image.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <throng/support/text.h>

#include "../memory.h"

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;
typedef ElfW(Dyn) elf_dynamic;

bool map_image(int descriptor, elf_image *image)
{
    struct stat about;
    if (fstat(descriptor, &about) != 0)
        return false;
    const size_t size = (size_t)about.st_size;
    const char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    *image = bytes == MAP_FAILED ? (elf_image){0} : (elf_image){bytes, size};
    return image->bytes != NULL;
}

void unmap_image(elf_image *image)
{
    if (image->bytes)
        munmap((void *)image->bytes, image->size);
    *image = (elf_image){0};
}

static const elf_header *header_of(const elf_image *image)
{
    return (const elf_header *)image->bytes;
}

static bool is_within(const elf_image *image, size_t offset, size_t size)
{
    return offset <= image->size && size <= image->size - offset;
}

/* The loader never reads sections, so a library may have lost them. NULL past the last. */
static const elf_section *section_at(const elf_image *image, size_t index)
{
    const elf_header *header = header_of(image);
    if (index >= header->e_shnum ||
        !is_within(image, header->e_shoff, header->e_shnum * sizeof(elf_section)))
        return NULL;
    return (const elf_section *)(image->bytes + header->e_shoff) + index;
}

/* A section's entries, and the strings that they refer to. */
typedef struct elf_table {
    const void *entries;
    size_t count;
    const char *strings;
} elf_table;

static elf_table find_table(const elf_image *image, ElfW(Word) type)
{
    const elf_section *section = NULL;
    for (size_t i = 0; (section = section_at(image, i)); i++) {
        const elf_section *strings = section_at(image, section->sh_link);
        if (section->sh_type == type && section->sh_entsize > 0 && strings &&
            is_within(image, section->sh_offset, section->sh_size) &&
            is_within(image, strings->sh_offset, strings->sh_size))
            return (elf_table){image->bytes + section->sh_offset,
                               section->sh_size / section->sh_entsize,
                               image->bytes + strings->sh_offset};
    }
    return (elf_table){0};
}

static bool is_read_only_once_loaded(const elf_image *image, const elf_section *section)
{
    const elf_header *header = header_of(image);
    const elf_segment *segments = (const elf_segment *)(image->bytes + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_GNU_RELRO && section->sh_addr >= segments[i].p_vaddr &&
            section->sh_addr - segments[i].p_vaddr < segments[i].p_memsz)
            return true;
    return false;
}

/* Each thread has its own thread-local data anyway, and only the loader writes offset tables. */
static bool can_hold_state(const elf_image *image, const elf_section *section)
{
    const elf_section *names = section_at(image, header_of(image)->e_shstrndx);
    return (section->sh_flags & (SHF_WRITE | SHF_ALLOC | SHF_TLS)) == (SHF_WRITE | SHF_ALLOC) &&
           (section->sh_type == SHT_PROGBITS || section->sh_type == SHT_NOBITS) &&
           !(names &&
             throng_has_prefix(image->bytes + names->sh_offset + section->sh_name, ".got")) &&
           !is_read_only_once_loaded(image, section);
}

/* The start files of GCC and Clang bring some. */
static bool is_harmless(const char *name)
{
    static const char *const beginnings[] = {"throng_",    "completed.", "__dso_handle", "__TMC_",
                                             "__do_init.", "__do_fini.", "DW.ref."};
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++)
        if (throng_has_prefix(name, beginnings[i]))
            return true;
    return false;
}

/* Bytes that no symbol explains count too, since an object file may have been stripped. */
static bool holds_state(const elf_table *symbols, size_t index, const elf_section *section)
{
    size_t explained = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        const elf_symbol *symbol = (const elf_symbol *)symbols->entries + i;
        if (symbol->st_shndx != index || ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT)
            continue;
        const char *name = symbols->strings + symbol->st_name;
        if (!is_harmless(name))
            return true;
        explained += strcmp(name, "__dso_handle") == 0 ? sizeof(void *) : symbol->st_size;
    }
    return section->sh_size > round_up(explained, sizeof(void *));
}

size_t static_state_bytes(const elf_image *image)
{
    const elf_table symbols = find_table(image, SHT_SYMTAB);
    bool has_state = symbols.count == 0;
    size_t bytes = 1;
    const elf_section *section = NULL;
    for (size_t i = 0; (section = section_at(image, i)); i++) {
        if (!can_hold_state(image, section))
            continue;
        bytes += section->sh_size;
        has_state |= holds_state(&symbols, i, section);
    }
    return has_state ? bytes : 0;
}

const char *find_import(const elf_image *image, const char *const *names)
{
    const elf_table symbols = find_table(image, SHT_DYNSYM);
    for (; *names; names++)
        for (size_t i = 0; i < symbols.count; i++) {
            const elf_symbol *symbol = (const elf_symbol *)symbols.entries + i;
            if (symbol->st_shndx == SHN_UNDEF &&
                strcmp(symbols.strings + symbol->st_name, *names) == 0)
                return *names;
        }
    return NULL;
}

const char *needed_library(const elf_image *image, int index)
{
    const elf_table dynamic = find_table(image, SHT_DYNAMIC);
    for (size_t i = 0; i < dynamic.count; i++) {
        const elf_dynamic *entry = (const elf_dynamic *)dynamic.entries + i;
        if (entry->d_tag == DT_NEEDED && index-- == 0)
            return dynamic.strings + entry->d_un.d_val;
    }
    return NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): they are written through the table */
void weaken_unique_symbols(char *bytes, size_t size)
{
    if (size < sizeof(elf_header))
        return;
    const elf_table table = find_table(&(elf_image){bytes, size}, SHT_DYNSYM);
    elf_symbol *symbols = (elf_symbol *)table.entries;
    for (size_t i = 0; i < table.count; i++)
        if (ELF64_ST_BIND(symbols[i].st_info) == STB_GNU_UNIQUE)
            symbols[i].st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbols[i].st_info));
}
