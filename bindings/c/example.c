/* Slams a door in the lecture hall, and shows who startles and how one listener moves. */

#include <stdio.h>
#include <stdlib.h>

#include "reflexa.h"

static void check(ReflexaStatus status) {
    if (status != REFLEXA_STATUS_OK) {
        fprintf(stderr, "%s\n", reflexa_message());
        exit(1);
    }
}

static size_t count(const ReflexaSimulation *hall, int list) {
    size_t length;
    check(reflexa_count(hall, list, &length));
    return length;
}

static const char *name(const ReflexaSimulation *hall, int list, size_t index) {
    ReflexaEntry entry;
    check(reflexa_entry(hall, list, index, &entry));
    return entry.name;
}

static void print_actions(const ReflexaSimulation *hall) {
    const ReflexaAction *actions;
    size_t length;
    check(reflexa_actions(hall, &actions, &length));
    for (size_t i = 0; i < length; i++) {
        printf("%.2f s %s: %s\n", actions[i].time, name(hall, REFLEXA_MEMBERS, actions[i].member), actions[i].name);
    }
}

static void print_pose(ReflexaSimulation *hall, size_t member) {
    size_t bone_count = count(hall, REFLEXA_BONES);
    size_t shape_count = count(hall, REFLEXA_SHAPES);
    ReflexaPlacement *bones = calloc(bone_count, sizeof *bones);
    float *shapes = calloc(shape_count, sizeof *shapes);
    ReflexaRoot root;
    check(reflexa_pose(hall, member, &root, bones, bone_count, shapes, shape_count));
    printf("%s sits at x = %.2f m, with the hips %.2f m up\n", name(hall, REFLEXA_MEMBERS, member),
           root.placement.place[0], bones[0].place[1]);
    for (size_t i = 0; i < shape_count; i++) {
        if (shapes[i] > 0.3f) {
            printf("  %s %.2f\n", name(hall, REFLEXA_SHAPES, i), shapes[i]);
        }
    }
    free(bones);
    free(shapes);
}

int main(void) {
    ReflexaSetup *setup;
    ReflexaSimulation *hall;
    check(reflexa_setup_new("lib:audience/hall", NULL, &setup));
    check(reflexa_setup_option(setup, "seed", "4"));
    check(reflexa_load(setup, &hall));
    reflexa_setup_free(setup);

    check(reflexa_follow_poses(hall));
    check(reflexa_swap(hall, "bo", "nervous", 0));
    check(reflexa_step(hall, 20));

    const double slam = 2.5;
    check(reflexa_set_input(hall, "amplitude", &slam, 1));
    check(reflexa_step(hall, 20));
    print_actions(hall);
    print_pose(hall, 1);

    size_t members = count(hall, REFLEXA_MEMBERS);
    double *engagement = calloc(members, sizeof *engagement);
    check(reflexa_read(hall, "engagement", engagement, members));
    printf("engagement of %s: %.17g\n", name(hall, REFLEXA_MEMBERS, 0), engagement[0]);
    free(engagement);
    reflexa_free(hall);
    return 0;
}
