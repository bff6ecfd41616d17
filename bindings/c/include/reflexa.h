/* Reflexa's C interface. It is made from bindings/c/src by cbindgen, so do not change it here.
 *
 * Texts are UTF-8 and end in a zero. A function that can fail gives a status, and reflexa_message says why.
 * A pointer may be NULL, which is refused; otherwise it must be valid for the length that comes with it.
 * What the library hands out stays the library's. Use a setup or a simulation from one thread at a time. */

#ifndef REFLEXA_H
#define REFLEXA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The members.
 */
#define REFLEXA_MEMBERS 0

/**
 * The parameter sets.
 */
#define REFLEXA_SETS 1

/**
 * The params.
 */
#define REFLEXA_PARAMS 2

/**
 * The inputs.
 */
#define REFLEXA_INPUTS 3

/**
 * The outputs.
 */
#define REFLEXA_OUTPUTS 4

/**
 * The bones of a pose, each after its parent. They have the names of Unity's HumanBodyBones.
 */
#define REFLEXA_BONES 5

/**
 * The blend shapes of a pose, as the mapping names them.
 */
#define REFLEXA_SHAPES 6

/**
 * What was odd about the diagram, each as its name.
 */
#define REFLEXA_WARNINGS 7

/**
 * How a call went.
 */
typedef enum ReflexaStatus {
    /**
     * It did what was asked.
     */
    REFLEXA_STATUS_OK = 0,
    /**
     * A pointer was NULL, a length or an index was wrong, or a text was no UTF-8.
     */
    REFLEXA_STATUS_BAD_ARGUMENT = 1,
    /**
     * The diagram or the run has a problem, such as an unknown name or a value outside its limits.
     */
    REFLEXA_STATUS_PROBLEM = 2,
    /**
     * A fault in Reflexa itself. Free the simulation.
     */
    REFLEXA_STATUS_PANIC = 3,
} ReflexaStatus;

/**
 * A diagram, and how a run differs from what the diagram says.
 */
typedef struct ReflexaSetup ReflexaSetup;

/**
 * A run of a diagram, for its whole audience.
 */
typedef struct ReflexaSimulation ReflexaSimulation;

/**
 * A word or some numbers that come with an action.
 */
typedef struct ReflexaDetail {
    /**
     * Such as "part" or "amount".
     */
    const char *name;
    /**
     * Such as "head". It is NULL if the detail is numbers.
     */
    const char *word;
    /**
     * The numbers.
     */
    const double *values;
    /**
     * How many there are.
     */
    size_t length;
} ReflexaDetail;

/**
 * Something that a member did.
 */
typedef struct ReflexaAction {
    /**
     * In seconds.
     */
    double time;
    /**
     * The index of who did it.
     */
    size_t member;
    /**
     * Such as "startle".
     */
    const char *name;
    /**
     * The path of the block that emitted it.
     */
    const char *block;
    /**
     * What comes with it.
     */
    const struct ReflexaDetail *details;
    /**
     * How many of those there are.
     */
    size_t detail_count;
} ReflexaAction;

/**
 * One thing in a list. Its texts last as long as the simulation, and are never NULL.
 */
typedef struct ReflexaEntry {
    /**
     * What it is called.
     */
    const char *name;
    /**
     * Of a param, an input or an output.
     */
    const char *unit;
    /**
     * Likewise.
     */
    const char *doc;
    /**
     * How many numbers each member has of it; 0 if it has none.
     */
    size_t width;
    /**
     * Of a bone, the index of its parent. It is -1 for the hips, and in the other lists.
     */
    ptrdiff_t parent;
} ReflexaEntry;

/**
 * A place and a turn, as Unity has them: in metres, with x to the right, y up and z ahead.
 */
typedef struct ReflexaPlacement {
    /**
     * x, y and z.
     */
    float place[3];
    /**
     * A quaternion: x, y, z and w.
     */
    float turn[4];
} ReflexaPlacement;

/**
 * Where a member is.
 */
typedef struct ReflexaRoot {
    /**
     * Of the point between its feet, in the scene.
     */
    struct ReflexaPlacement placement;
    /**
     * 1 for an adult, and 0 for a member that has no body.
     */
    float size;
} ReflexaRoot;

/**
 * Where a run has got to.
 */
typedef struct ReflexaClock {
    /**
     * The time of the last step, in seconds.
     */
    double time;
    /**
     * The seconds from one step to the next.
     */
    double step_size;
    /**
     * How many steps have been taken.
     */
    uint64_t steps_taken;
    /**
     * Whether the duration is over, or a block has stopped the run. Stepping may go on all the same.
     */
    bool is_finished;
} ReflexaClock;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Gives the actions of the last `reflexa_step`, in order of time. They last until a step or a restore.
 */
enum ReflexaStatus reflexa_actions(const struct ReflexaSimulation *simulation,
                                   const struct ReflexaAction **actions,
                                   size_t *count);

/**
 * Gives the length of a list, such as REFLEXA_MEMBERS.
 */
enum ReflexaStatus reflexa_count(const struct ReflexaSimulation *simulation, int list, size_t *count);

/**
 * Gives one thing of a list, by its index from 0.
 */
enum ReflexaStatus reflexa_entry(const struct ReflexaSimulation *simulation,
                                 int list,
                                 size_t index,
                                 struct ReflexaEntry *entry);

/**
 * Has the members move from the next step on. Call it before the first, to get just what the stage shows.
 */
enum ReflexaStatus reflexa_follow_poses(struct ReflexaSimulation *simulation);

/**
 * Gives a member's pose after the last step. The counts are those of REFLEXA_BONES and REFLEXA_SHAPES.
 * A bone is placed against its parent, or the hips against the root, and has no turn in a T-pose. A shape is
 * from 0 to 1.
 */
enum ReflexaStatus reflexa_pose(struct ReflexaSimulation *simulation,
                                size_t member,
                                struct ReflexaRoot *root,
                                struct ReflexaPlacement *bones,
                                size_t bone_count,
                                float *shapes,
                                size_t shape_count);

/**
 * `diagram` is a path, or a bundled diagram such as "lib:audience/hall". Unless `contents` is NULL, it is
 * the diagram's text, and the file need not exist. Nothing is read yet.
 */
enum ReflexaStatus reflexa_setup_new(const char *diagram, const char *contents, struct ReflexaSetup **setup);

/**
 * Gives an option as the flag of `reflexa run` would: "members", "cast", "set", "param", "inputs", "input",
 * "seed", "cast-seed", "step", "solver", "duration", "threads" or "mapping". There is one thread at first.
 */
enum ReflexaStatus reflexa_setup_option(struct ReflexaSetup *setup, const char *name, const char *value);

/**
 * The simulations that were made from it live on.
 */
void reflexa_setup_free(struct ReflexaSetup *setup);

/**
 * Reads and compiles all that the setup names, and gives a run before its first step.
 */
enum ReflexaStatus reflexa_load(const struct ReflexaSetup *setup, struct ReflexaSimulation **simulation);

/**
 * Also ends all that it has handed out. NULL is ignored.
 */
void reflexa_free(struct ReflexaSimulation *simulation);

/**
 * Takes some steps. It fails where an `assert` block does; that step is taken, and can be read.
 */
enum ReflexaStatus reflexa_step(struct ReflexaSimulation *simulation, uint64_t steps);

/**
 * Computes the signals of the coming step from the inputs as they are, and leaves the state where it is.
 */
enum ReflexaStatus reflexa_preview(struct ReflexaSimulation *simulation);

/**
 * Gives the run's time.
 */
enum ReflexaStatus reflexa_clock(const struct ReflexaSimulation *simulation, struct ReflexaClock *clock);

/**
 * Sets an input from the next step on. `values` has one number for all, one row for everyone, or a row for
 * each member.
 */
enum ReflexaStatus reflexa_set_input(struct ReflexaSimulation *simulation,
                                     const char *name,
                                     const double *values,
                                     size_t length);

/**
 * As `reflexa_set_input`, for a param. The value wins over the members' sets.
 */
enum ReflexaStatus reflexa_set_param(struct ReflexaSimulation *simulation,
                                     const char *name,
                                     const double *values,
                                     size_t length);

/**
 * Gives a member or a group other sets, named between spaces, over `fade` seconds. NULL means everyone.
 */
enum ReflexaStatus reflexa_swap(struct ReflexaSimulation *simulation,
                                const char *member,
                                const char *sets,
                                double fade);

/**
 * Gives how many numbers one member has of an output, an input, a param or a signal.
 */
enum ReflexaStatus reflexa_width(struct ReflexaSimulation *simulation, const char *name, size_t *width);

/**
 * Fills `values` with a row for each member, so `length` is the members times the width. A signal has its
 * value in the last step or preview. Read one that is no output before the first step, to have it kept.
 */
enum ReflexaStatus reflexa_read(struct ReflexaSimulation *simulation,
                                const char *name,
                                double *values,
                                size_t length);

/**
 * Hands in a speaker's voice, as samples from -1 to 1 with one for each channel in turn. They wait, and each
 * step takes its share.
 */
enum ReflexaStatus reflexa_hear(struct ReflexaSimulation *simulation,
                                const float *samples,
                                size_t length,
                                uint32_t rate,
                                size_t channels);

/**
 * The talk ends once the samples that are waiting have been heard.
 */
enum ReflexaStatus reflexa_end_talk(struct ReflexaSimulation *simulation);

/**
 * Gives the run's state as bytes, which last until the next snapshot. They have no talk and no poses.
 */
enum ReflexaStatus reflexa_snapshot(struct ReflexaSimulation *simulation,
                                    const uint8_t **bytes,
                                    size_t *length);

/**
 * Goes to a snapshot of a run of the same diagram, cast, inputs and seed.
 */
enum ReflexaStatus reflexa_restore(struct ReflexaSimulation *simulation, const uint8_t *bytes, size_t length);

/**
 * Why this thread's last failed call failed. It lasts until the next one fails.
 */
const char *reflexa_message(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* REFLEXA_H */
