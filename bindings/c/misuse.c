/* Every wrong argument gets a status and a message, and the run goes on unharmed. */

#include <assert.h>
#include <string.h>

#include "reflexa.h"

#define OK(call) assert((call) == REFLEXA_STATUS_OK)
#define FAILS(call, status, words) assert((call) == REFLEXA_STATUS_##status && strstr(reflexa_message(), words))

static const char *LAG = "params.tau = { value = 1, min = 0 }\n"
                         "inputs.u = 1\n"
                         "inputs.f = { hears = 'pitch' }\n"
                         "blocks.lag = { type = 'leaky_integrator', in = 'u', tau = 'tau' }\n"
                         "outputs.y = 'lag'\n";

int main(void) {
    ReflexaSetup *setup;
    ReflexaSimulation *run;
    FAILS(reflexa_setup_new(NULL, NULL, &setup), BAD_ARGUMENT, "`diagram` is NULL");
    FAILS(reflexa_setup_new("\xff", NULL, &setup), BAD_ARGUMENT, "UTF-8");
    OK(reflexa_setup_new("missing.toml", NULL, &setup));
    FAILS(reflexa_load(setup, &run), PROBLEM, "missing.toml");
    assert(run == NULL);
    reflexa_setup_free(setup);

    OK(reflexa_setup_new("lag.toml", LAG, &setup));
    FAILS(reflexa_setup_option(setup, "colour", "red"), PROBLEM, "no option `colour`");
    FAILS(reflexa_setup_option(setup, "members", "-1"), PROBLEM, "whole number");
    OK(reflexa_setup_option(setup, "members", "3"));
    FAILS(reflexa_load(setup, NULL), BAD_ARGUMENT, "`simulation` is NULL");
    OK(reflexa_load(setup, &run));
    reflexa_setup_free(setup);

    double values[3] = {1, -1, 1};
    float samples[3] = {0};
    size_t length;
    ReflexaEntry entry;
    ReflexaRoot root;
    FAILS(reflexa_step(NULL, 1), BAD_ARGUMENT, "`simulation` is NULL");
    FAILS(reflexa_set_input(run, "u", values, 2), BAD_ARGUMENT, "length 2, but needs 1, 1 or 3");
    FAILS(reflexa_set_input(run, "u", NULL, 3), BAD_ARGUMENT, "`values` is NULL");
    FAILS(reflexa_set_input(run, "v", values, 3), PROBLEM, "no input `v`");
    FAILS(reflexa_set_param(run, "tau", values, 3), PROBLEM, "tau");
    FAILS(reflexa_read(run, "y", values, 2), BAD_ARGUMENT, "length 2, but needs 3");
    FAILS(reflexa_swap(run, "m_9", "", 0), PROBLEM, "m_9");
    FAILS(reflexa_count(run, -1, &length), BAD_ARGUMENT, "no list");
    FAILS(reflexa_entry(run, REFLEXA_MEMBERS, 3, &entry), BAD_ARGUMENT, "no entry 3");
    FAILS(reflexa_pose(run, 0, &root, NULL, 0, NULL, 0), PROBLEM, "no poses");
    FAILS(reflexa_hear(run, samples, 3, 16000, 2), PROBLEM, "do not fill 2 channels");
    FAILS(reflexa_hear(run, samples, 3, 0, 1), PROBLEM, "Hz");
    FAILS(reflexa_hear(run, samples, (size_t)-1, 16000, 1), BAD_ARGUMENT, "length");
    FAILS(reflexa_restore(run, (const uint8_t *)"junk", 4), PROBLEM, "snapshot");
    OK(reflexa_hear(run, samples, 3, 16000, 1));

    const uint8_t *bytes;
    double again[3];
    OK(reflexa_step(run, 50));
    OK(reflexa_snapshot(run, &bytes, &length));
    OK(reflexa_step(run, 51));
    OK(reflexa_read(run, "y", values, 3));
    /* After one time constant, a lag is at 1 - 1/e. */
    assert(values[2] > 0.63212 && values[2] < 0.63213);
    OK(reflexa_restore(run, bytes, length));
    OK(reflexa_step(run, 51));
    OK(reflexa_read(run, "y", again, 3));
    assert(memcmp(values, again, sizeof values) == 0);
    reflexa_free(run);
    reflexa_free(NULL);
    return 0;
}
