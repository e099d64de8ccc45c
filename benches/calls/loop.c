/* loop SETUP REQUEST...: prints the microseconds that the requests take together, at best. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "skillforge.h"

static const int LEAST_REPEATS = 3;
static const double LEAST_SECONDS = 0.5;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int all_succeed(sf_engine *engine, char **requests, int count) {
    for (int at = 0; at < count; at++) {
        char *reply = sf_call(engine, requests[at]);
        int has_failed = strstr(reply, "\"error\":{") != NULL;
        sf_free(reply);
        if (has_failed) {
            return 0;
        }
    }
    return 1;
}

int main(int count, char **arguments) {
    sf_engine *engine = sf_open("{}", NULL);
    if (!all_succeed(engine, arguments + 1, count - 1)) {
        return 1;
    }
    double best = INFINITY, end = seconds() + LEAST_SECONDS;
    for (int repeats = 0; repeats < LEAST_REPEATS || seconds() < end; repeats++) {
        double start = seconds();
        for (int at = 2; at < count; at++) {
            sf_free(sf_call(engine, arguments[at]));
        }
        double taken = seconds() - start;
        best = taken < best ? taken : best;
    }
    printf("%f\n", best * 1e6);
    sf_close(engine);
    return 0;
}
