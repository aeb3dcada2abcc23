/* glfxbin takes any raw video, in any memory and layout, and gives the same kind back. */
#include "suite.h"

#include <gst/gl/egl/gsteglimage.h>
#include <gst/gl/gstglfuncs.h>

#define UNCHANGED "shader"
#define TINT "blur radius=0 tint=0xffff8040"
#define GL_CAPS "video/x-raw(memory:GLMemory)"

static Pixel
tint (Pixel pixel)
{
  return pixel * pixel_from_argb (0xffff8040);
}

/* Every component of any format, where 1 is the greatest code. */
static Picture *
unpack (GstSample *sample)
{
  GstVideoInfo info = frame_info (sample);
  const GstVideoFormatInfo *format = info.finfo;
  gboolean wide = gst_video_format_get_info (format->unpack_format)->depth[0] == 16;
  guint16 *line = g_new (guint16, N_CHANNELS * (info.width + 16));
  Picture *picture = picture_new (info.width, info.height);
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ));
  for (gint y = 0; y < info.height; y++) {
    format->unpack_func (format, 0, line, frame.data, frame.info.stride, 0, y, info.width);
    for (gint i = 0; i < info.width * N_CHANNELS; i++) {
      (*picture_at (picture, i / N_CHANNELS, y))[(i + ALPHA) % N_CHANNELS] =
          wide ? line[i] / 65535.0f : ((guint8 *) line)[i] / 255.0f;
    }
    for (gint x = 0; x < info.width && format->n_components < N_CHANNELS; x++)
      (*picture_at (picture, x, y))[ALPHA] = 1;
  }
  g_free (line);
  gst_video_frame_unmap (&frame);
  return picture;
}

/* Stores a frame's picture as `info` says, with a GstVideoMeta only if its layout is unusual. */
static GstSample *
restore (GstSample *sample, GstVideoInfo info, gboolean with_meta)
{
  GstVideoInfo given = frame_info (sample);
  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (g_malloc0 (info.size), info.size);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  GstVideoConverter *converter = gst_video_converter_new (&given, &info, NULL);
  GstVideoFrame from, to;

  if (with_meta)
    gst_buffer_add_video_meta_full (buffer, 0, info.finfo->format, info.width, info.height,
        info.finfo->n_planes, info.offset, info.stride);
  fail_unless (gst_video_frame_map (&from, &given, gst_sample_get_buffer (sample), GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, &info, buffer, GST_MAP_WRITE));
  gst_video_converter_frame (converter, &from, &to);
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
  gst_video_converter_free (converter);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

static GstSample *
encode_any (const Picture *picture, GstVideoFormat format)
{
  g_autoptr (GstSample) rgba = frame_encode (picture, "format=RGBA");
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, picture->width, picture->height);
  info.fps_n = 25;
  return restore (rgba, info, FALSE);
}

static void
assert_same_caps (GstSample *actual, GstSample *expected)
{
  fail_unless (gst_caps_is_equal (gst_sample_get_caps (actual), gst_sample_get_caps (expected)),
      "%s became %s", gst_caps_to_string (gst_sample_get_caps (expected)),
      gst_caps_to_string (gst_sample_get_caps (actual)));
}

/* One stream changes through all of them. Its left 24 columns turn black, and the rest stays. */
GST_START_TEST (takes_every_raw_format)
{
  g_autoptr (Rig) rig = rig_new_bin ("blur radius=0 tint=0xff000000 region-width=0.5");
  g_autoptr (Picture) input = scene_translucent_noise (48, 32, 1);
  g_autoptr (Picture) halved = picture_copy (input);
  guint n_formats;
  const GstVideoFormat *formats = gst_video_formats_raw (&n_formats);

  FOR_EACH_PIXEL (halved, x, y)
    *picture_at (halved, x, y) *= x < 24 ? (Pixel){ 0, 0, 0, 1 } : (Pixel){ 1, 1, 1, 1 };

  for (guint i = 0; i < n_formats; i++) {
    const GstVideoFormatInfo *format = gst_video_format_get_info (formats[i]);
    g_autoptr (GstSample) frame = encode_any (input, formats[i]);
    g_autoptr (GstSample) wanted = encode_any (halved, formats[i]);
    g_autoptr (GstSample) result = rig_process (rig, frame);
    g_autoptr (Picture) actual = unpack (result);
    g_autoptr (Picture) expected = unpack (frame);
    g_autoptr (Picture) black = unpack (wanted);

    /* Only clear of the edge is the converter's chroma that of black. */
    FOR_EACH_PIXEL (expected, x, y) {
      if (x < 24)
        *picture_at (expected, x, y) = *picture_at (black, MIN (x, 16), y);
      (*picture_at (expected, x, y))[ALPHA] = (*picture_at (black, x, y))[ALPHA];
    }
    assert_same_caps (result, frame);
    assert_within (actual, expected, format->depth[0] > 8 ? 2 : 1, "%s", format->name);
  }
}
GST_END_TEST

static const gchar *const natives[] = { "RGBA", "RGBx", "BGRA", "BGRx", "GRAY8", "I420", "YV12",
  "NV12", "Y42B", "Y444", "A420", "YUY2", "UYVY", "P010_10LE" };

static gboolean
holds_ten_bits (void)
{
  return !g_str_equal (context_flavour (context_get ()), "gles2");
}

GST_START_TEST (changes_no_plane_at_any_size)
{
  static const gchar *const colorimetries[] = { "bt601", "bt709", "bt2020", "1:4:16:4", "1:3:5:1",
    "1:6:14:7" };
  g_autoptr (Rig) rig = rig_new_bin (UNCHANGED);
  gboolean is_deep = g_str_has_prefix (natives[__i__], "P010");
  gboolean is_yuv = GST_VIDEO_FORMAT_INFO_IS_YUV (
      gst_video_format_get_info (gst_video_format_from_string (natives[__i__])));

  for (guint i = 0; i < 2 * (is_yuv ? G_N_ELEMENTS (colorimetries) : 1); i++) {
    g_autoptr (Picture) picture = scene_noise (40 + i % 2, 24 + i % 2, i);
    g_autofree gchar *fields = g_strdup_printf ("format=%s%s%s", natives[__i__],
        is_yuv ? ",colorimetry=" : "", is_yuv ? colorimetries[i / 2] : "");
    g_autoptr (GstSample) frame = frame_encode (picture, fields);
    g_autoptr (GstSample) result = rig_process (rig, frame);
    g_autoptr (Picture) actual = frame_codes (result);
    g_autoptr (Picture) expected = frame_codes (frame);

    assert_same_caps (result, frame);
    assert_within (actual, expected, is_deep && !holds_ten_bits () ? 4 : 1, "%s, %d wide", fields,
        picture->width);
  }
}
GST_END_TEST

/* Rows that GL can read in place, rows that it cannot, and planes with gaps between them. */
GST_START_TEST (reads_any_stride)
{
  static const gchar *const formats[] = { "format=RGBA", "format=I420", "format=NV12" };
  static const gint paddings[] = { 0, 2, 3, 4, 64 };
  g_autoptr (Rig) rig = rig_new_bin (UNCHANGED);
  g_autoptr (Picture) picture = scene_noise (41, 25, 1);

  for (guint i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (paddings); i++) {
    g_autoptr (GstSample) plain = frame_encode (picture, formats[i / G_N_ELEMENTS (paddings)]);
    GstVideoInfo info = frame_info (plain);
    gint padding = paddings[i % G_N_ELEMENTS (paddings)];

    if (padding)
      info.size = padding;
    for (guint plane = 0; padding && plane < info.finfo->n_planes; plane++) {
      info.stride[plane] += padding;
      info.offset[plane] = info.size;
      info.size += info.stride[plane] * (info.height + 1);
    }

    g_autoptr (GstSample) frame = restore (plain, info, padding > 0);
    g_autoptr (GstSample) result = rig_process (rig, frame);
    g_autoptr (Picture) actual = frame_codes (result);
    g_autoptr (Picture) expected = frame_codes (plain);

    assert_within (actual, expected, 1, "%s padded by %d", info.finfo->name, padding);
  }
}
GST_END_TEST

/* A sink such as filesink knows only the standard layout, which for odd heights is not GL's. */
GST_START_TEST (writes_the_standard_layout_unless_asked)
{
  g_autoptr (Rig) rig =
      rig_new_launch ("glfxbin effects=\"" UNCHANGED "\" ! identity drop-allocation=true");
  g_autoptr (Picture) picture = scene_noise (41, 25, 1);
  g_autoptr (GstSample) frame = frame_encode (picture, "format=I420");
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (GstBuffer) bytes =
      gst_buffer_copy_region (gst_sample_get_buffer (result), GST_BUFFER_COPY_MEMORY, 0, -1);
  g_autoptr (GstSample) bare = gst_sample_new (bytes, gst_sample_get_caps (result), NULL, NULL);
  g_autoptr (Picture) actual = frame_codes (bare);
  g_autoptr (Picture) expected = frame_codes (frame);

  assert_within (actual, expected, 1, "the bytes alone");
}
GST_END_TEST

static const gchar *const deep_formats[] = { "P010_10LE", "I420_10LE", "I422_10LE", "Y444_10LE" };

GST_START_TEST (keeps_deep_video_deep)
{
  g_autoptr (Rig) rig = rig_new_bin (UNCHANGED);
  g_autoptr (Picture) ramp = picture_new (878, 2);
  g_autofree gchar *fields = g_strdup_printf ("format=%s,colorimetry=bt2100-pq,"
                                              "content-light-level=(string)1000:400",
      deep_formats[__i__]);

  FOR_EACH_PIXEL (ramp, x, y)
    *picture_at (ramp, x, y) = (Pixel){ 64 + MIN (x, 876), 512, 512, 0 } / 255;

  g_autoptr (GstSample) frame = frame_from_codes (ramp, fields);
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (Picture) actual = frame_codes (result);
  gint levels = 1;

  for (gint x = 1; x < actual->width; x++)
    levels += (*picture_at (actual, x, 0))[0] > (*picture_at (actual, x - 1, 0))[0];
  assert_same_caps (result, frame);
  assert_within (actual, ramp, holds_ten_bits () ? 1 : 4, "%s", fields);
  fail_unless (levels >= (holds_ten_bits () ? 800 : 219), "%d levels in %s", levels, fields);
}
GST_END_TEST

static const struct {
  const gchar *given, *demanded;
  GstVideoFormat expected;
} demands[] = {
  { "format=I420", "format={RGBA,Y444,NV12}", GST_VIDEO_FORMAT_NV12 },
  { "format=I420,colorimetry=bt709", "format=RGB", GST_VIDEO_FORMAT_RGB },
  { "format=RGBA", "format=NV21,colorimetry=bt709", GST_VIDEO_FORMAT_NV21 },
  { "format=I420,colorimetry=bt709", "colorimetry=bt601", GST_VIDEO_FORMAT_I420 },
};

/* Downstream changes its mind in mid-stream. */
GST_START_TEST (writes_what_downstream_takes)
{
  g_autoptr (Rig) rig = rig_new_bin (TINT);
  g_autoptr (Picture) input = scene_edge (32, 16, 16, 0xffc08040, 0xff2060e0);
  g_autoptr (Picture) expected = picture_apply (picture_copy (input), tint);
  g_autoptr (GstSample) frame = frame_encode (input, demands[__i__].given);
  g_autoptr (GstSample) before = rig_process (rig, frame);

  rig_demand (rig, demands[__i__].demanded);

  g_autoptr (GstSample) after = rig_process (rig, frame);
  g_autoptr (Picture) actual = frame_decode (after);

  assert_same_caps (before, frame);
  fail_unless_equals_int (frame_info (after).finfo->format, demands[__i__].expected);
  fail_if (gst_caps_is_equal (gst_sample_get_caps (after), gst_sample_get_caps (frame)));
  assert_within (actual, expected, 3, "%s", demands[__i__].demanded);
}
GST_END_TEST

static const struct {
  const gchar *before, *after;
  gboolean gives_gl, desktop_only;
} memories[] = {
  { "identity", "gldownload", FALSE },
  { "identity", "capsfilter caps=" GL_CAPS " ! gldownload", TRUE },
  { "glupload", "gldownload", TRUE },
  { "glupload", "identity", FALSE },
  { "glupload ! glcolorconvert ! " GL_CAPS ",format=ARGB", "gldownload", TRUE },
  { "videoconvert ! video/x-raw,format=GBR ! glupload", "gldownload", TRUE },
  { "glfxbin effects=\"" UNCHANGED "\" ! " GL_CAPS ",format=RGBA,texture-target=rectangle",
      "gldownload", TRUE, TRUE },
  { "glupload", GL_CAPS ",texture-target=rectangle ! gldownload", TRUE, TRUE },
};

GST_START_TEST (gives_back_the_memory_it_got)
{
  skip_unless (
      !memories[__i__].desktop_only || !g_str_has_prefix (context_flavour (context_get ()), "gles"),
      "GLES has no rectangle textures");

  g_autoptr (Rig) rig = rig_new_launch ("%s ! glfxbin name=subject effects=\"" TINT "\" ! %s",
      memories[__i__].before, memories[__i__].after);
  g_autoptr (Picture) input = scene_noise (33, 17, 1);
  g_autoptr (Picture) expected = picture_apply (picture_copy (input), tint);
  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (GstPad) src = gst_element_get_static_pad (rig->subject, "src");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (src);

  fail_unless_equals_int (
      gst_caps_features_contains (gst_caps_get_features (caps, 0), "memory:GLMemory"),
      memories[__i__].gives_gl);
  assert_within (actual, expected, 1, "after %s", memories[__i__].before);
}
GST_END_TEST

GST_START_TEST (leaves_textures_on_the_gpu)
{
  g_autoptr (Rig) rig =
      rig_new_launch ("glupload ! glcolorconvert ! " GL_CAPS ",format=BGRA ! glfxbin name=subject");
  g_autoptr (Picture) input = scene_noise (16, 16, 1);
  g_autoptr (GstSample) frame = frame_encode (input, "format=RGBA");

  gst_harness_set_sink_caps_str (rig->harness, GL_CAPS);
  for (gint pass = 0; pass < 2; pass++) {
    g_object_set (rig->subject, "effects", pass ? TINT : "", NULL);

    g_autoptr (GstSample) result = rig_process (rig, frame);
    GstMemory *memory = gst_buffer_peek_memory (gst_sample_get_buffer (result), 0);

    fail_unless_equals_int (rig->passed_through, !pass);
    fail_unless (GST_MEMORY_FLAG_IS_SET (memory, GST_GL_BASE_MEMORY_TRANSFER_NEED_DOWNLOAD));

    g_autoptr (Picture) actual = frame_decode (result);

    assert_within (actual, pass ? picture_apply (input, tint) : input, 1, "pass %d", pass);
  }
}
GST_END_TEST

/* Swaps a buffer's texture for an external one with the same pixels, as a camera would send. */
static void
make_external (GstGLContext *context, gpointer buffer)
{
  const GstGLFuncs *gl = context->gl_vtable;
  g_autoptr (GstMemory) memory = gst_buffer_get_memory (buffer, 0);
  GstGLMemory *plain = GST_GL_MEMORY_CAST (memory);
  GstGLVideoAllocationParams *params = gst_gl_video_allocation_params_new (
      context, NULL, &plain->info, 0, NULL, GST_GL_TEXTURE_TARGET_EXTERNAL_OES, GST_GL_RGBA);
  GstGLBaseMemory *external =
      gst_gl_base_memory_alloc (GST_GL_BASE_MEMORY_ALLOCATOR (memory->allocator), &params->parent);
  GLenum target = gst_gl_texture_target_to_gl (GST_GL_TEXTURE_TARGET_EXTERNAL_OES);
  GstMapInfo map;

  /* What the CPU has written reaches the texture only when that is mapped. */
  fail_unless (gst_memory_map (memory, &map, GST_MAP_READ | GST_MAP_GL));
  gst_memory_unmap (memory, &map);

  GstEGLImage *image = gst_egl_image_from_texture (context, plain, NULL);
  gl->BindTexture (target, GST_GL_MEMORY_CAST (external)->tex_id);
  gl->EGLImageTargetTexture2D (target, gst_egl_image_get_image (image));
  gl->BindTexture (target, 0);
  gst_buffer_replace_all_memory (buffer, GST_MEMORY_CAST (external));
  gst_egl_image_unref (image);
  gst_gl_allocation_params_free (&params->parent);
}

GST_START_TEST (reads_external_textures)
{
  skip_unless (gst_gl_context_check_feature (context_get (), "GL_OES_EGL_image_external"),
      "no external textures");

  g_autoptr (Rig) camera = rig_new_bin (UNCHANGED);
  g_autoptr (Rig) rig = rig_new_bin (TINT);
  g_autoptr (Picture) input = scene_noise (16, 16, 1);
  g_autoptr (GstSample) frame = frame_encode (input, "format=RGBA");

  gst_harness_set_sink_caps_str (camera->harness, GL_CAPS);

  g_autoptr (GstSample) plain = rig_process (camera, frame);
  g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (plain));
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (plain));

  gst_gl_context_thread_add (context_get (), make_external, buffer);
  gst_caps_set_simple (caps, "texture-target", G_TYPE_STRING, "external-oes", NULL);

  g_autoptr (GstSample) external = gst_sample_new (buffer, caps, NULL, NULL);
  g_autoptr (GstSample) result = rig_process (rig, external);
  g_autoptr (Picture) actual = frame_decode (result);

  assert_within (actual, picture_apply (input, tint), 1, "external");

  /* The CPU would run a blur, but it cannot read this texture. */
  g_autoptr (Rig) from_texture = rig_new_bin ("blur radius=2"),
                  from_memory = rig_new_bin ("blur radius=2");
  g_autoptr (GstSample) blurred = rig_process (from_texture, external),
                        wanted = rig_process (from_memory, frame);
  g_autoptr (Picture) of_texture = frame_decode (blurred), of_memory = frame_decode (wanted);

  assert_within (of_texture, of_memory, 2, "external, blurred");
}
GST_END_TEST

GST_START_TEST (allocates_nothing_once_settled)
{
  g_autoptr (Rig) rig = rig_new_bin (TINT);
  g_autoptr (Picture) input = scene_noise (16, 16, 1);

  for (gint i = 0; i < 4; i++)
    picture_free (rig_render_as (rig, input, "format=I420"));
  fail_unless (rig->calls.draws > 0);
  fail_unless_equals_int (rig->calls.textures + rig->calls.programs, 0);
}
GST_END_TEST

static const GstVideoFormat wrapped_and_converted[] = { GST_VIDEO_FORMAT_I420,
  GST_VIDEO_FORMAT_RGB };

GST_START_TEST (keeps_metadata_and_adds_no_delay)
{
  g_autoptr (Rig) rig = rig_new_bin (TINT);
  g_autoptr (Picture) input = scene_noise (16, 16, 1);
  g_autoptr (GstSample) frame = encode_any (input, wrapped_and_converted[__i__]);
  GstBuffer *buffer = gst_buffer_copy (gst_sample_get_buffer (frame));

  GST_BUFFER_PTS (buffer) = 1234567;
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 1, 2, 3, 4);
  gst_buffer_add_video_caption_meta (buffer, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (guint8 *) "hi", 2);
  gst_buffer_add_video_time_code_meta_full (buffer, 25, 1, NULL, 0, 1, 2, 3, 4, 0);
  gst_harness_set_live (rig->harness, TRUE);
  gst_harness_set_upstream_latency (rig->harness, 7 * GST_MSECOND);
  gst_harness_set_src_caps (rig->harness, gst_caps_ref (gst_sample_get_caps (frame)));
  fail_unless_equals_int (gst_harness_push (rig->harness, buffer), GST_FLOW_OK);

  g_autoptr (GstBuffer) output = gst_harness_try_pull (rig->harness);

  fail_unless (output, "the frame was not out when the push returned");
  fail_unless_equals_uint64 (gst_harness_query_latency (rig->harness), 7 * GST_MSECOND);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (output), 1234567);
  fail_unless_equals_int (
      gst_buffer_get_n_meta (output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
  fail_unless_equals_int (gst_buffer_get_video_region_of_interest_meta (output)->h, 4);
  fail_unless_equals_int (gst_buffer_get_video_caption_meta (output)->size, 2);
  fail_unless_equals_int (gst_buffer_get_video_time_code_meta (output)->tc.frames, 4);
}
GST_END_TEST

GST_START_TEST (lists_named_effects)
{
  g_autoptr (Rig) rig = rig_new_bin ("blur name=b radius=9 ! [ pixelate name=gone size=1 ]");
  g_autoptr (Picture) input = scene_noise (16, 16, 1);
  g_autoptr (Picture) expected = picture_apply (picture_copy (input), tint);

  picture_free (rig_render (rig, input));
  g_object_set (rig->subject, "effects", "blur name=b radius=5", NULL);
  rig_set (rig, "b::radius=0 b::tint=0xffff8040");

  g_autoptr (Picture) actual = rig_render (rig, input);
  g_autoptr (GstElement) listed = gst_bin_get_by_name (GST_BIN (rig->subject), "b");
  g_autoptr (GObject) child =
      gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (rig->subject), 0);

  assert_within (actual, expected, 1, "the new b");
  fail_unless (child && child == G_OBJECT (listed));
  fail_unless_equals_int (gst_child_proxy_get_children_count (GST_CHILD_PROXY (rig->subject)), 1);
  fail_if (gst_bin_get_by_name (GST_BIN (rig->subject), "gone"));
}
GST_END_TEST

/* With no effect the input's own bytes go downstream, where an element may write to them. */
GST_START_TEST (keeps_the_input_from_being_overwritten)
{
  g_autoptr (Rig) rig = rig_new_launch ("glfxbin ! videobalance brightness=-1 saturation=0");
  g_autoptr (Picture) input = scene_noise (16, 16, 1);
  g_autoptr (Picture) black = scene_flat (16, 16, 0xff000000);
  g_autoptr (GstSample) frame = frame_encode (input, "format=RGBA");
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (Picture) actual = frame_decode (result);
  g_autoptr (Picture) afterwards = frame_decode (frame);

  assert_within (actual, black, 0, "the output");
  assert_within (afterwards, input, 0, "the input");
}
GST_END_TEST

GST_START_TEST (refuses_a_short_buffer)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "fakesrc sizetype=fixed sizemax=100 ! "
      "video/x-raw,format=I420,width=64,height=48,framerate=25/1 ! glfxbin ! fakesink");
  g_autofree gchar *error = pipeline_error (pipeline);

  assert_mentions (error, "100 bytes");
}
GST_END_TEST

GST_START_TEST (refuses_a_frame_too_wide)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc ! video/x-raw,format=GRAY8,width=70000,height=2 ! glfxbin ! fakesink");
  g_autofree gchar *error = pipeline_error (pipeline);

  assert_mentions (error, "texture size");
}
GST_END_TEST

static void
count_frame (GstElement *bin, GstSample *sample, gpointer count)
{
  ++*(guint *) count;
}

GST_START_TEST (each_frame_of_a_list_is_signalled)
{
  g_autoptr (Rig) rig = rig_new_bin ("blur");
  g_autoptr (Picture) picture = scene_photo (32, 16);
  g_autoptr (GstSample) frame = frame_encode (picture, "format=RGBA");
  GstBufferList *list = gst_buffer_list_new ();
  guint count = 0;

  gst_sample_unref (rig_process (rig, frame));
  g_signal_connect (rig->subject, "analysed", G_CALLBACK (count_frame), &count);
  for (guint i = 0; i < 3; i++)
    gst_buffer_list_add (list, gst_buffer_copy (gst_sample_get_buffer (frame)));
  assert_equals_int (gst_pad_push_list (rig->harness->srcpad, gst_buffer_list_new ()), GST_FLOW_OK);
  assert_equals_int (gst_pad_push_list (rig->harness->srcpad, list), GST_FLOW_OK);
  assert_equals_int (count, 3);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, each_frame_of_a_list_is_signalled);
  tcase_add_test (tests, takes_every_raw_format);
  add_table_test (tests, changes_no_plane_at_any_size, natives);
  tcase_add_test (tests, reads_any_stride);
  tcase_add_test (tests, writes_the_standard_layout_unless_asked);
  add_table_test (tests, keeps_deep_video_deep, deep_formats);
  add_table_test (tests, writes_what_downstream_takes, demands);
  add_table_test (tests, gives_back_the_memory_it_got, memories);
  tcase_add_test (tests, leaves_textures_on_the_gpu);
  tcase_add_test (tests, reads_external_textures);
  tcase_add_test (tests, allocates_nothing_once_settled);
  add_table_test (tests, keeps_metadata_and_adds_no_delay, wrapped_and_converted);
  tcase_add_test (tests, lists_named_effects);
  tcase_add_test (tests, keeps_the_input_from_being_overwritten);
  tcase_add_test (tests, refuses_a_short_buffer);
  tcase_add_test (tests, refuses_a_frame_too_wide);
}
