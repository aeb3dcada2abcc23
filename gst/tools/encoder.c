#include "encoder.h"

#include <errno.h>
#include <gst/pbutils/encoding-profile.h>
#include <sys/mman.h>
#include <unistd.h>

#include "alpha.h"
#include "compat/media.h"
#include "pipeline.h"

#define MIN_SIDE 16
#define AUDIO_BITRATE_PER_CHANNEL 96000
#define MAX_AUDIO_BITRATE 512000

GstCaps *
encoder_copyable_audio (const Format *format, GError **error)
{
  if (!pipeline_require (format->muxer->element, error))
    return NULL;

  g_autoptr (GstElement) muxer = gst_element_factory_make (format->muxer->element, NULL);
  GstPadTemplate *template = gst_element_get_pad_template (muxer, "audio_%u");
  GstCaps *caps = gst_caps_copy (GST_PAD_TEMPLATE_CAPS (template));
  /* How the audio is packed does not matter: the parser in encodebin sees to that. */
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    gst_structure_remove_fields (
        gst_caps_get_structure (caps, i), "parsed", "framed", "stream-format", "alignment", NULL);
  }
  return caps;
}

/* The coder's properties with their values typed, as encodebin wants them. */
static GstStructure *
parse_properties (const Coder *coder)
{
  g_autoptr (GstElement) element = gst_element_factory_make (coder->element, NULL);
  g_auto (GStrv) settings = g_strsplit (coder->properties ? coder->properties : "", " ", -1);
  GstStructure *properties = gst_structure_new_empty ("properties");

  for (gchar **setting = settings; *setting; setting++) {
    g_auto (GStrv) pair = g_strsplit (*setting, "=", 2);
    GValue value = G_VALUE_INIT;
    gst_util_set_object_arg (G_OBJECT (element), pair[0], pair[1]);
    g_object_get_property (G_OBJECT (element), pair[0], &value);
    gst_structure_take_value (properties, pair[0], &value);
  }
  return properties;
}

static gboolean
use_coder (GstEncodingProfile *profile, const Coder *coder, GError **error)
{
  if (!pipeline_require (coder->element, error))
    return FALSE;

  /* encodebin passes over an element without a rank, such as avenc_aac, even when it is named. */
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (coder->element);
  gst_plugin_feature_set_rank (GST_PLUGIN_FEATURE (factory), GST_RANK_PRIMARY);

  g_autoptr (GstCaps) caps = gst_caps_from_string (coder->caps);
  gst_encoding_profile_set_format (profile, caps);
  gst_encoding_profile_set_preset_name (profile, coder->element);
  gst_encoding_profile_set_element_properties (profile, parse_properties (coder));
  return TRUE;
}

static gboolean
is_deep (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8;
}

/* Has the effects write the encoder's format themselves. */
static GstCaps *
choose_raw (const GstVideoInfo *info, const gchar *format)
{
  g_autofree gchar *colorimetry = GST_VIDEO_INFO_IS_YUV (info)
      ? gst_video_colorimetry_to_string (&info->colorimetry)
      : g_strdup (GST_VIDEO_COLORIMETRY_BT709);

  return gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, format,
      colorimetry ? "colorimetry" : NULL, G_TYPE_STRING, colorimetry, NULL);
}

/* The first frame out of the effects gives the size, less an odd row or column, which 4:2:0 cannot
 * hold. Later frames of another size are scaled to it. */
static GstPadProbeReturn
settle_size (GstPad *pad, GstPadProbeInfo *probe, gpointer filter)
{
  GstObject *crop = GST_OBJECT_PARENT (pad);
  GstCaps *caps;
  GstVideoInfo info;

  if (GST_EVENT_TYPE (probe->data) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;
  gst_event_parse_caps (probe->data, &caps);
  gst_video_info_from_caps (&info, caps);
  if (MIN (info.width, info.height) < MIN_SIDE)
    GST_ELEMENT_ERROR (crop, STREAM, FORMAT,
        ("%dx%d is too small for a video, which needs %d pixels a side", info.width, info.height,
            MIN_SIDE),
        (NULL));

  g_autoptr (GstCaps) size = gst_caps_new_simple ("video/x-raw", "width", G_TYPE_INT,
      GST_ROUND_DOWN_2 (info.width), "height", G_TYPE_INT, GST_ROUND_DOWN_2 (info.height),
      "pixel-aspect-ratio", GST_TYPE_FRACTION, info.par_n, info.par_d, NULL);
  g_object_set (crop, "right", info.width % 2, "bottom", info.height % 2, NULL);
  g_object_set (filter, "caps", size, NULL);
  return GST_PAD_PROBE_REMOVE;
}

static gboolean
append_sizing (GstBin *pipeline, GstPad **video, GstCaps *raw, GError **error)
{
  GstElement *crop = pipeline_append_caps (pipeline, video, raw, error)
      ? pipeline_append (pipeline, video, "videocrop", error)
      : NULL;

  if (!crop || !pipeline_append (pipeline, video, "videoscale", error) ||
      !pipeline_append (pipeline, video, "capsfilter", error))
    return FALSE;
  gst_pad_add_probe (crop->sinkpads->data, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, settle_size,
      GST_PAD_PARENT (*video), NULL);
  return TRUE;
}

/* Adds the profile under a name by which link_track() finds it for the pad. */
static GstEncodingProfile *
add_track (GstEncodingContainerProfile *container, gpointer profile, GstPad *pad)
{
  g_autofree gchar *name = gst_object_get_path_string (GST_OBJECT (pad));

  gst_encoding_profile_set_name (profile, name);
  gst_encoding_container_profile_add_profile (container, profile);
  return profile;
}

static gboolean
add_video_track (GstEncodingContainerProfile *container, GstPad *video, GstCaps *raw,
    const Coder *coder, GError **error)
{
  GstEncodingVideoProfile *profile = gst_encoding_video_profile_new (GST_CAPS_ANY, NULL, raw, 0);

  gst_encoding_video_profile_set_variableframerate (profile, TRUE);
  return use_coder (add_track (container, profile, video), coder, error);
}

static gboolean
add_audio_track (GstEncodingContainerProfile *container, GstPad *pad, GstCaps *copyable,
    const Coder *coder, GError **error)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  const GstStructure *stream = gst_caps_get_structure (caps, 0);
  g_autoptr (GstCaps) codec = gst_caps_new_empty_simple (gst_structure_get_name (stream));
  gint version, channels = 2;

  /* AAC and MP3 share a name, but not a parser. */
  if (gst_structure_get_int (stream, "mpegversion", &version))
    gst_caps_set_simple (codec, "mpegversion", G_TYPE_INT, version == 1 ? 1 : 4, NULL);
  GstEncodingProfile *profile =
      add_track (container, gst_encoding_audio_profile_new (codec, NULL, NULL, 0), pad);
  if (gst_caps_can_intersect (caps, copyable))
    return TRUE;

  gst_structure_get_int (stream, "channels", &channels);
  g_autofree gchar *bitrate =
      g_strdup_printf ("bitrate=%d", MIN (channels * AUDIO_BITRATE_PER_CHANNEL, MAX_AUDIO_BITRATE));
  return use_coder (profile, &(Coder){ coder->element, coder->caps, bitrate }, error);
}

/* A list of what is kept, because a place also hides in comments, private atoms and thumbnails. */
static GstPadProbeReturn
filter_tags (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  static const gchar *const kept[] = { GST_TAG_TITLE, GST_TAG_ARTIST, GST_TAG_COPYRIGHT,
    GST_TAG_DATE, GST_TAG_DATE_TIME, GST_TAG_LANGUAGE_CODE, NULL };
  GstTagList *tags;

  /* Chapters have titles of their own. */
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_TOC)
    return GST_PAD_PROBE_DROP;
  if (GST_EVENT_TYPE (info->data) != GST_EVENT_TAG)
    return GST_PAD_PROBE_OK;
  gst_event_parse_tag (info->data, &tags);
  tags = gst_tag_list_copy (tags);
  for (gint i = gst_tag_list_n_tags (tags) - 1; i >= 0; i--) {
    const gchar *name = gst_tag_list_nth_tag_name (tags, i);
    if (!g_strv_contains (kept, name))
      gst_tag_list_remove_tag (tags, name);
  }
  gst_event_unref (info->data);
  info->data = gst_event_new_tag (tags);
  return GST_PAD_PROBE_OK;
}

/* The muxer waits for the slowest track, and a video encoder holds back dozens of frames. With a
 * limit on time, the other tracks' queues would fill and starve it. The queues for raw frames
 * keep their limit on buffers. */
static void
on_element_added (GstBin *encodebin, GstElement *element, gpointer data)
{
  if (g_object_class_find_property (G_OBJECT_GET_CLASS (element), "max-size-time"))
    g_object_set (element, "max-size-time", G_GUINT64_CONSTANT (0), NULL);
  if (g_str_equal (G_OBJECT_TYPE_NAME (element), "avenc_aac"))
    mend_aac_delay (element->srcpads->data);
}

static gboolean
link_track (GstElement *encodebin, GstPad *pad, GError **error)
{
  g_autofree gchar *name = gst_object_get_path_string (GST_OBJECT (pad));
  g_autoptr (GstPad) sink = NULL;

  g_signal_emit_by_name (encodebin, "request-profile-pad", name, &sink);
  if (!sink || GST_PAD_LINK_FAILED (gst_pad_link (pad, sink)))
    return fail (error, "the container does not take one of the tracks");
  gst_pad_add_probe (sink, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, filter_tags, NULL, NULL);
  return TRUE;
}

GstElement *
encoder_add (GstBin *pipeline, GstPad *video, const Input *input, const Format *format,
    gboolean keeps_alpha, GError **error)
{
  g_autoptr (GstEncodingContainerProfile) container =
      gst_encoding_container_profile_new (NULL, NULL, GST_CAPS_ANY, NULL);
  const gboolean splits = keeps_alpha && format->alpha_video == format->video;
  const Coder *coder = keeps_alpha ? format->alpha_video
      : is_deep (&input->info)     ? format->deep_video
                                   : format->video;
  const gchar *encoded = splits ? "I420"
      : keeps_alpha             ? "A444_10LE"
      : is_deep (&input->info)  ? "I420_10LE"
                                : "I420";
  g_autoptr (GstCaps) raw = choose_raw (&input->info, encoded),
                      drawn = choose_raw (&input->info, splits ? "A420" : encoded);
  GstElement *alpha = NULL;

  if (!append_sizing (pipeline, &video, drawn, error) ||
      (splits && !(alpha = alpha_split (pipeline, &video, coder, error))) ||
      !use_coder (GST_ENCODING_PROFILE (container), format->muxer, error) ||
      !add_video_track (container, video, raw, coder, error))
    return NULL;
  for (const GList *track = input->audio; track; track = track->next) {
    if (!add_audio_track (container, track->data, input->copyable_audio, format->audio, error))
      return NULL;
  }

  GstPad *tail = NULL;
  GstElement *encodebin = pipeline_append (pipeline, &tail, "encodebin", error);
  if (!encodebin)
    return NULL;
  g_signal_connect (encodebin, "element-added", G_CALLBACK (on_element_added), NULL);
  g_object_set (
      encodebin, "queue-buffers-max", 4, "queue-bytes-max", 0, "profile", container, NULL);
  if (!link_track (encodebin, video, error))
    return NULL;
  for (const GList *track = input->audio; track; track = track->next) {
    if (!link_track (encodebin, track->data, error))
      return NULL;
  }

  g_autoptr (GstElement) muxer = gst_bin_get_by_name (pipeline, "muxer");
  if (alpha)
    alpha_join (alpha, muxer->sinkpads->data);

  GstElement *sink = pipeline_append (pipeline, &tail, "filesink", error);
  if (sink)
    g_object_set (sink, "async", FALSE, NULL);
  return sink;
}

gboolean
encoder_finish (
    const Output *output, const Format *format, const Amendments *amendments, GError **error)
{
  const off_t size = lseek (output->draft_fd, 0, SEEK_END);
  guint8 *file = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, output->draft_fd, 0);

  if (file == MAP_FAILED)
    return fail (error, "cannot write '%s': %s", output->path, g_strerror (errno));
  format->mend (file, size, amendments);
  munmap (file, size);
  return TRUE;
}
