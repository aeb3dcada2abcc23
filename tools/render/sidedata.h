/* The side data that passes from IN to OUT. It is a list, as the rest may hold anything. */
#pragma once

#include "libav.h"

/* Gives @frame the side data of its track that it lacks. */
void side_data_adopt (AVFrame *frame, const AVStream *stream);
/* Gives a track the side data of @frame that a container can hold. */
void side_data_pass_on (AVStream *stream, const AVFrame *frame);
/* Has x265 write the HDR10 data of @frame into the video itself, where televisions look for it. */
void side_data_tell_x265 (AVCodecContext *codec, const AVFrame *frame);
/* Copies one type, and gives the copy. NULL if @from lacks it. */
AVFrameSideData *side_data_copy (AVFrame *to, const AVFrame *from, enum AVFrameSideDataType type);
