/* results/secrets.py does the same for what users type, and tests hold both to one table. */
#include "report/environment.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define WITHHELD "<withheld>"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

static bool has_any(const char *text, const char *const *parts)
{
    while (*parts && !strcasestr(text, *parts))
        parts++;
    return *parts != NULL;
}

static bool is_asked_for(const char *name)
{
    const char *list = getenv("VMB_RECORD");
    struct vmb_words names = vmb_split(list ? list : "", ",");
    bool is_listed = false;
    for (size_t i = 0; i < names.count; i++)
        is_listed |= strcmp(names.word[i], name) == 0;
    vmb_words_free(&names);
    return is_listed;
}

static bool is_tuning_variable(const char *name)
{
    static const char *const prefixes[] = {"OMPI_MCA_",
                                           "PRTE_MCA_",
                                           "MPICH_",
                                           "MPIR_CVAR_",
                                           "MV2_",
                                           "MVP_",
                                           "I_MPI_",
                                           "UCX_",
                                           "UCC_",
                                           "FI_",
                                           "PSM2_",
                                           "PSM3_",
                                           "HCOLL_",
                                           "NCCL_",
                                           "RCCL_",
                                           "ROMIO_",
                                           "CUDA_VISIBLE_DEVICES",
                                           "ROCR_VISIBLE_DEVICES",
                                           "HIP_VISIBLE_DEVICES",
                                           "LD_PRELOAD",
                                           "VMB_ALGORITHM"};
    /* The launchers' own plumbing, which holds the job's key and addresses. */
    static const char *const plumbing[] = {"UUID", "_URI", "_ORTE_", "_ESS", "PRECONDITION", NULL};
    if (has_any(name, plumbing) && !strcasestr(name, "_IO_URING"))
        return false;
    for (size_t i = 0; i < VMB_LENGTH(prefixes); i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    }
    return is_asked_for(name);
}

static bool suggests_secret(const char *name)
{
    static const char *const secret[] = {"KEY",  "TOKEN", "SECRET", "PASS",
                                         "_PWD", "CRED",  "AUTH",   NULL};
    /* Words of networking in which those occur. Each starts a word, unlike PKEY in APPKEY. */
    static const char *const harmless[] = {"RKEY",    "LKEY",     "MKEY",    "PKEY",
                                           "QKEY",    "CREDIT",   "BYPASS",  "PASSIVE",
                                           "PASSTHR", "KEY_SIZE", "KEY_LEN", "KEYVAL"};
    char *rest = vmb_trimmed(name, strlen(name));
    for (char *at = rest; *at; at++) {
        const bool starts_word = at == rest || !isalpha((unsigned char)at[-1]);
        for (size_t i = 0; starts_word && i < VMB_LENGTH(harmless); i++) {
            if (strncasecmp(at, harmless[i], strlen(harmless[i])) == 0)
                memset(at, '_', strlen(harmless[i]));
        }
    }
    const bool is_secret = has_any(rest, secret);
    free(rest);
    return is_secret;
}

/* A switch or a small number hides nothing, whatever its name. */
static bool is_plain(const char *value, size_t length)
{
    static const char *const switches[] = {"y",   "n",    "yes",   "no",  "on",
                                           "off", "true", "false", "auto"};
    for (size_t i = 0; i < VMB_LENGTH(switches); i++) {
        if (length == strlen(switches[i]) && strncasecmp(value, switches[i], length) == 0)
            return true;
    }
    return length <= 2 && strspn(value, "-0123456789") >= length;
}

/* The length of what lies between "://" and the '@' of a URL that holds a login, or 0. */
static size_t login_length(const char *authority)
{
    const char *end = memrchr(authority, '@', strcspn(authority, "/; "));
    return end ? (size_t)(end - authority) : 0;
}

/* A list of variables to forward can hold any of the user's, so there only tuning ones stay. What
 * follows a secret's name is withheld up to the next ';', since it may hold anything else. */
static void add_without_secrets(struct vmb_text *text, const char *value, bool lists_variables)
{
    while (*value) {
        const size_t length = strspn(value, NAME_CHARACTERS);
        char *name = vmb_trimmed(value, length);
        const char *after = value + length;
        const bool is_url = strncmp(after, "://", 3) == 0;
        const bool is_assigned = *after == '=' || *after == ' ' || strncmp(after, ": ", 2) == 0;
        const size_t kept = length + (is_url ? 3 : *after != '\0');
        size_t hidden = is_url ? login_length(value + kept) : 0;
        if (length > 0 && is_assigned &&
            (suggests_secret(name) ||
             (lists_variables && *after == '=' && !is_tuning_variable(name))))
            hidden = is_plain(after + 1, strcspn(after + 1, ";")) ? 0 : strcspn(after + 1, ";");
        vmb_text_add(text, "%.*s%s", (int)kept, value, hidden ? WITHHELD : "");
        value += kept + hidden;
        free(name);
    }
}

void vmb_describe_environment(struct vmb_record *record)
{
    struct vmb_record variables = {0};
    for (char **entry = environ; *entry; entry++) {
        const size_t length = strcspn(*entry, "=");
        const char *value = *entry + length + 1;
        char *name = vmb_trimmed(*entry, length);
        if ((*entry)[length] == '=' && is_tuning_variable(name) &&
            (!suggests_secret(name) || is_plain(value, strlen(value)))) {
            struct vmb_text shown = {0};
            add_without_secrets(&shown, value, strcasestr(name, "env_list") != NULL);
            vmb_record_text(&variables, name, vmb_text_string(&shown));
            vmb_text_free(&shown);
        }
        free(name);
    }
    vmb_record_nest(record, "environment", &variables);
}
