/* Ctrl-C, and the other signals that ask a program to stop. */
#pragma once

void interrupt_catch (void);

/* 1 after a Ctrl-C, and more after another, or after any other signal. */
int interrupt_count (void);

/* Dies of the last one, if there was any, so that a shell loop around the program stops too. */
void interrupt_pass_on (void);
