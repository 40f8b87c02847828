#include <throng/support/error.h>

#include <pthread.h>
#include <stdlib.h>

#include <throng/support/text.h>

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t message_key;
static _Thread_local const char *without_message = "";

static void create_key(void)
{
    pthread_key_create(&message_key, free);
}

throng_status throng_set_error(throng_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = throng_format_list(format, arguments);
    va_end(arguments);

    pthread_once(&key_once, create_key);
    free(pthread_getspecific(message_key));
    pthread_setspecific(message_key, message);
    without_message = "out of memory";
    return status;
}

const char *throng_last_error(void)
{
    pthread_once(&key_once, create_key);
    const char *message = pthread_getspecific(message_key);
    return message ? message : without_message;
}
