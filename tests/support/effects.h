/* Every effect that the plugin registers, for tests that must hold for all of them. */
#pragma once

#include "rig.h"

gint effects_count (void);
/* Such as "glfxblur". */
const gchar *effect_name (gint index);
/* The name, followed by whatever settings the effect needs to run and to draw. */
const gchar *effect_launch (gint index);

/* Runs `test` once for each effect, whose index it gets as __i__. */
#define add_effects_test(tests, test) tcase_add_loop_test (tests, test, 0, effects_count ())

/* The same without the last, glfxfit, whose result cannot be mixed with its input. */
#define add_mixable_effects_test(tests, test) \
  tcase_add_loop_test (tests, test, 0, effects_count () - 1)

/* The GParamSpecs of an effect's numbers, colours, switches and choices. */
GPtrArray *effect_knobs (GstElement *effect);
/* Whether every effect has it. */
gboolean knob_is_common (const GParamSpec *knob);
/* Turns it from its minimum at 0 to its maximum at 1. */
void knob_turn (GstElement *effect, const GParamSpec *knob, gdouble share);
void knob_reset (GstElement *effect, GParamSpec *knob);
/* The settings that differ from their defaults, for a failure's message. */
gchar *effect_describe (GstElement *effect);

/* Whether to run the long form of a sweep, which GLFX_TEST_THOROUGH asks for. */
gboolean is_thorough (void);
