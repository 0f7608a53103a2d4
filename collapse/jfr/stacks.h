/* From the constants that an event refers to, to its stack and its thread. */
#pragma once

#include "collapse/jfr/events.h"
#include "profile/batch.h"

/* How a frame's code ran. Those from JFR_C on are not Java. */
typedef enum jfr_tier {
    JFR_COMPILED,
    JFR_INTERPRETED,
    JFR_INLINED,
    JFR_C1_COMPILED,
    JFR_JAVA_NATIVE,
    JFR_C,
    JFR_KERNEL
} jfr_tier;

/* Writers number the kinds of frame from 0. */
enum { JFR_MAX_FRAME_TYPES = 16 };

/* The name of a frame that was met, by the bytes of its method, its type and, if lines are kept,
 * its line. */
enum { JFR_MEMO_BITS = 15 };
typedef struct jfr_memo {
    uint64_t key;
    fk_name name;
} jfr_memo;

/* The first three fields are the caller's to set, and the rest start as zeros. */
typedef struct jfr_stacks {
    const jfr_chunk *chunk;
    fk_builder *builder;
    fk_batch *batch; /* empty; it serves every chunk */
    jfr_tier tiers[JFR_MAX_FRAME_TYPES];
    FK_ARRAY(uint8_t) pushed_tiers; /* under --compat, the tier of each pushed frame */
    fk_buffer name, part, file, signature;
    jfr_record frame;
    jfr_memo *memos;
} jfr_stacks;

void fk_jfr_stacks_start(jfr_stacks *self);
void fk_jfr_stacks_free(jfr_stacks *self);

/* An event that waits to be counted. */
typedef struct jfr_counted {
    jfr_value trace;
    jfr_constant *stack; /* what that refers to, or NULL; from fk_jfr_find_stacks */
    const fk_thread *thread;
    uint64_t weight, address;
    int64_t time;
    fk_name class;
    uint32_t metric;
} jfr_counted;

/* How many events ahead to ask for memory. */
enum { JFR_AHEAD = 12 };

/* Sets each event's `stack`, and gives that constant its meaning. Under --compat, which places
 * stacks itself, that is only whether it is broken. */
void fk_jfr_find_stacks(jfr_stacks *self, jfr_counted *events, size_t count);

/* Pushes the frames of its `stack`. False if one of its methods is missing from the chunk. */
bool fk_jfr_push_stack(jfr_stacks *self, const jfr_counted *event);

/* The frame for the class that an event allocates or waits for, or FK_NO_NAME. */
fk_name fk_jfr_class_name(jfr_stacks *self, const jfr_record *event, unsigned mark);

/* The frame for the method that an event names, or FK_NO_NAME. */
fk_name fk_jfr_method_name(jfr_stacks *self, const jfr_record *event);

/* The bare name of the method that an event's stack ends in. Valid until the next call. */
fk_text fk_jfr_leaf_name(jfr_stacks *self, const jfr_record *event);

const fk_thread *fk_jfr_thread(jfr_stacks *self, jfr_value thread);
