/* Ctrl-C, and the other signals that ask a program to stop. */
#pragma once

void interrupt_catch (void);

/* 1 after a Ctrl-C, and more after another, or after any other signal. */
int interrupt_count (void);

/* Raises the last signal again, if there was one, so that a shell loop around the program stops
 * too. */
void interrupt_pass_on (void);
