#include "review/review.h"

#include <gio/gio.h>
#include <math.h>

#include "interrupt.h"
#include "page.h"
#include "report.h"
#include "review/copy.h"
#include "review/glides.h"
#include "review/rerun.h"
#include "review/thumbnails.h"

/* In pixels. */
#define THUMBNAIL_SIDE 112
#define TEXT_THUMBNAIL_SIDE 320
#define PHOTOGRAPH_SIDE 1280
/* At this size glfxbodies searches only the whole frame, without tiles, which costs a fifth of
 * finding the faces. */
#define FIND_PEOPLE "bodies size=448 ! "

struct Review {
  Draft *draft;
  gchar *effects, *copy_path;
  /* The page's data so far. Between calls, the builder is inside the array "files". */
  JsonBuilder *json;
  guint n_files;
  gboolean has_copy;
};

static JsonBuilder *
name (JsonBuilder *json, const gchar *member)
{
  return json_builder_set_member_name (json, member);
}

/* Adds x, y, width and height in hundredths of a pixel, because whole numbers keep the page
 * small. */
static void
add_box (JsonBuilder *json, GlfxRect box)
{
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    json_builder_add_int_value (json, llround (100 * box.min[axis]));
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    json_builder_add_int_value (json, llround (100 * glfx_rect_get_size (box, axis)));
}

/* The page counts time in ten-thousandths of a second. */
static gint64
to_ticks (gint64 time)
{
  return llround (time / 1e5);
}

/* A relative link still works when the folder is copied to another machine. */
static void
add_link (Review *self, const gchar *member, const gchar *path)
{
  g_autoptr (GFile) target = g_file_new_for_path (path),
                    folder = g_file_new_for_path (self->draft->name);
  g_autoptr (GString) link = g_string_new (NULL);
  g_autofree gchar *rest = NULL;

  while (!rest) {
    g_autoptr (GFile) child = folder;

    folder = g_file_get_parent (child);
    rest = g_file_get_relative_path (folder, target);
    g_string_append (link, rest ? "./" : "../");
  }
  g_string_append_uri_escaped (link, rest, "/", FALSE);
  json_builder_add_string_value (name (self->json, member), link->str);
}

static gboolean
is_inside (const gchar *path, const gchar *folder)
{
  g_autoptr (GFile) inner = g_file_new_for_path (path), outer = g_file_new_for_path (folder);

  return g_file_has_prefix (inner, outer);
}

static gboolean
check_job (const Options *options, GError **error)
{
  const Job *job = &options->job;

  if (!av_match_ext (options->page, "html,htm"))
    return fail (error, "--review takes a name that ends in .html, not '%s'", options->page);
  if (job->needs.n_rois == 0)
    return fail (error, "--review needs an effect with roi, such as 'redact roi=face'");
  for (gchar **path = options->batch; path && *path; path++) {
    if (!input_seems_picture (*path))
      return fail (
          error, "--review takes one video or many photographs, and '%s' is no photograph", *path);
  }
  if (options->batch && is_inside (options->page, job->output))
    return fail (error, "the page shows what is hidden, so put it outside '%s'", job->output);
  for (gchar **operand = options->operands; *operand; operand++) {
    if (!g_utf8_validate (*operand, -1, NULL))
      return fail (error, "--review needs names in UTF-8, to show them in a command");
  }
  return TRUE;
}

static gboolean
begin_json (JsonBuilder *json, const Options *options, GError **error)
{
  const Needs *needs = &options->job.needs;
  const gchar *downloads = g_get_user_special_dir (G_USER_DIRECTORY_DOWNLOAD);
  g_autofree gchar *usual = g_build_filename (g_get_home_dir (), "Downloads", NULL);
  g_autofree gchar *folder = g_get_current_dir ();
  g_autofree gchar *id = g_uuid_string_random ();

  json_builder_begin_object (json);
  json_builder_add_string_value (name (json, "id"), id);
  json_builder_add_string_value (name (json, "folder"), folder);
  json_builder_add_string_value (name (json, "downloads"), downloads ? downloads : usual);
  json_builder_begin_array (name (json, "command"));
  for (gchar **word = options->repeated; *word; word++)
    json_builder_add_string_value (json, *word);
  json_builder_end_array (json);

  const guint n_rois = rerun_add_effects (name (json, "effects"), options->job.effects);
  json_builder_begin_array (name (json, "files"));
  return (n_rois == needs->n_rois && n_rois == needs->n_plain_rois) ||
      fail (error,
          "--review cannot correct an effect that has box-file or region-invert, or stands inside "
          "quotes");
}

Review *
review_new (const Options *options, GError **error)
{
  const Job *job = &options->job;

  if (!check_job (options, error))
    return NULL;

  /* With roi=*, the effects would take the boxes of the people too. */
  const gboolean seeks_people = labels_have (job->needs.labels, "face") &&
      !labels_have (job->needs.labels, "person") && !job->needs.takes_all;
  g_autoptr (Review) self = g_new (Review, 1);
  *self = (Review){ draft_new (options->page, job, error),
    g_strconcat (seeks_people ? FIND_PEOPLE : "", job->effects, NULL),
    g_strdup_printf (
        "%.*s-copy.mp4", (gint) (strrchr (options->page, '.') - options->page), options->page),
    json_builder_new () };

  g_autoptr (Draft) copy = self->draft ? draft_new (self->copy_path, job, error) : NULL;
  g_autoptr (Draft) output = copy && !options->batch ? draft_new (job->output, job, NULL) : NULL;
  if (output && g_str_equal (output->target, copy->target))
    fail (error, "--review needs the name '%s' for a copy of IN", self->copy_path);
  return !*error && begin_json (self->json, options, error) ? g_steal_pointer (&self) : NULL;
}

const gchar *
review_get_effects (const Review *self)
{
  return self->effects;
}

static void
clear_thumbnail (gpointer data)
{
  g_free (((Thumbnail *) data)->uri);
}

static guint
count_thumbnails (const Track *track)
{
  return MIN (track->samples->len, 3);
}

/* The first sample from @index on, or else the last before it, in which the thing is seen. */
static const Sample *
find_seen (const Track *track, guint index)
{
  const Sample *samples = &g_array_index (track->samples, Sample, 0), *last = samples + index;

  for (guint i = 0; i < track->samples->len; i++) {
    last = samples[i].is_held ? last : samples + i;
    if (i >= index && !samples[i].is_held)
      break;
  }
  return last;
}

/* Lists the thumbnails to cut: for each track in turn, from its start, middle and end. For a
 * photograph, the whole picture comes last. */
static GArray *
list_thumbnails (const BoxLog *box_log)
{
  GArray *wanted = g_array_new (FALSE, FALSE, sizeof (Thumbnail));
  const gint64 *times = &g_array_index (box_log->times, gint64, 0);

  g_array_set_clear_func (wanted, clear_thumbnail);
  for (guint i = 0; i < box_log->tracks->len; i++) {
    const Track *track = box_log->tracks->pdata[i];

    for (guint n = 0, count = count_thumbnails (track); n < count; n++) {
      const Sample *sample = find_seen (track, n * (track->samples->len - 1) / MAX (count - 1, 1));
      const gboolean is_line =
          glfx_rect_get_size (sample->box, GLFX_X) > 3 * glfx_rect_get_size (sample->box, GLFX_Y);

      g_array_append_vals (wanted,
          &(Thumbnail){
              times[sample->frame], sample->box, is_line ? TEXT_THUMBNAIL_SIDE : THUMBNAIL_SIDE },
          1);
    }
  }
  if (box_log->times->len == 1)
    g_array_append_vals (wanted,
        &(Thumbnail){ *times, { .max = { box_log->width, box_log->height } }, PHOTOGRAPH_SIDE }, 1);
  return wanted;
}

static void
add_tracks (JsonBuilder *json, const BoxLog *box_log, const Thumbnail *thumbnail)
{
  json_builder_begin_array (name (json, "tracks"));
  for (guint i = 0; i < box_log->tracks->len; i++) {
    const Track *track = box_log->tracks->pdata[i];
    g_autoptr (GArray) rows = glides_fit (box_log, track);

    json_builder_begin_object (json);
    json_builder_add_string_value (name (json, "label"), track->label);
    json_builder_begin_array (name (json, "thumbnails"));
    for (guint n = 0; n < count_thumbnails (track); n++, thumbnail++) {
      json_builder_add_int_value (json_builder_begin_array (json), to_ticks (thumbnail->time));
      json_builder_end_array (json_builder_add_string_value (json, thumbnail->uri));
    }
    json_builder_begin_array (name (json_builder_end_array (json), "rows"));
    for (guint r = 0; r < rows->len; r++) {
      const Row *row = &g_array_index (rows, Row, r);

      json_builder_add_int_value (json_builder_begin_array (json), llround (row->time * 1e4));
      add_box (json, row->box);
      json_builder_end_array (json);
    }
    json_builder_end_object (json_builder_end_array (json));
  }
  json_builder_end_array (json);
}

static void
add_times (JsonBuilder *json, const BoxLog *box_log)
{
  json_builder_begin_array (name (json, "moments"));
  for (guint i = 0; i < box_log->moments.all->len; i++) {
    const Moment *moment = &g_array_index (box_log->moments.all, Moment, i);

    if (box_log->times->len > 1 && moment_is_brief (moment))
      continue;
    json_builder_add_int_value (json_builder_begin_array (json), moment->kind);
    json_builder_add_int_value (json, to_ticks (moment->span.from));
    json_builder_add_int_value (json, to_ticks (moment->span.to));
    add_box (json, moment->first);
    json_builder_end_array (json);
  }
  json_builder_begin_array (name (json_builder_end_array (json), "times"));
  for (guint i = 0; i < box_log->times->len; i++)
    json_builder_add_int_value (json, to_ticks (g_array_index (box_log->times, gint64, i)));
  json_builder_end_array (json_builder_add_int_value (json, to_ticks (box_log->end)));
}

static void
add_file (Review *self, const BoxLog *box_log, const GArray *thumbnails)
{
  const Job *job = box_log->job;
  JsonBuilder *json = json_builder_begin_object (self->json);

  json_builder_add_string_value (name (json, "input"), job->inputs->pdata[0]);
  json_builder_add_string_value (name (json, "output"), job->output);
  json_builder_add_int_value (name (json, "width"), box_log->width);
  json_builder_add_int_value (name (json, "height"), box_log->height);
  json_builder_add_int_value (name (json, "start"), to_ticks (job->start));
  json_builder_add_boolean_value (name (json, "isCopy"), self->has_copy);
  if (box_log->times->len == 1)
    json_builder_add_string_value (
        name (json, "link"), g_array_index (thumbnails, Thumbnail, thumbnails->len - 1).uri);
  else
    add_link (self, "link", self->has_copy ? self->copy_path : job->inputs->pdata[0]);
  add_link (self, "resultLink", job->output);
  add_tracks (json, box_log, (gconstpointer) thumbnails->data);
  add_times (json, box_log);
  json_builder_end_object (json);
  self->n_files++;
}

gboolean
review_add (Review *self, const BoxLog *box_log, Session *session, GError **error)
{
  const Job *job = box_log->job;
  g_autoptr (GArray) thumbnails = list_thumbnails (box_log);
  Source source = { .end = MAX_TIME };

  if (interrupt_count () > 0)
    return TRUE;
  if (box_log->times->len == 0 || (job->label && box_log->times->len > 1))
    return fail (error, "--review cannot show %s",
        job->label ? "a photograph that moves" : "effects that are never on");

  const gboolean is_read =
      input_open (&source.input, job->inputs->pdata[0], job->end < MAX_TIME, error) &&
      thumbnails_cut (&source, thumbnails, error);
  self->has_copy = is_read && box_log->times->len > 1 && !copy_is_needless (&source.input, box_log);
  source_clear (&source);
  if (!is_read || (self->has_copy && !copy_write (self->copy_path, box_log, session, error)))
    return blame (error, "write", self->draft->name);
  add_file (self, box_log, thumbnails);
  return TRUE;
}

gboolean
review_finish (Review *self, GError **error)
{
  if (self->n_files == 0)
    return TRUE;

  g_autoptr (JsonNode) root =
      json_builder_get_root (json_builder_end_object (json_builder_end_array (self->json)));
  g_autofree gchar *text = json_to_string (root, FALSE);
  g_autoptr (GString) data = g_string_new (text), page = g_string_new (glfx_page_html);
  g_autofree gchar *script = g_strconcat (glfx_boxes_js, glfx_stage_js, glfx_cards_js,
      glfx_timeline_js, glfx_player_js, glfx_page_js, NULL);

  /* Without a "<", no name can end the script element that holds it. */
  g_string_replace (data, "<", "\\u003c", 0);
  g_string_replace (page, "@STYLE@", glfx_page_css, 1);
  g_string_replace (page, "@SCRIPT@", script, 1);
  g_string_replace (page, "@DATA@", data->str, 1);
  if (!draft_write (self->draft, page, error) || !draft_commit (self->draft, error))
    return FALSE;
  say ("open '%s' to check and correct that; it%s%s%s what was hidden, so do not publish %s",
      self->draft->name, self->has_copy ? " and '" : "", self->has_copy ? self->copy_path : "",
      self->has_copy ? "' show" : " shows", self->has_copy ? "them" : "it");
  return TRUE;
}

void
review_free (Review *self)
{
  g_clear_pointer (&self->draft, draft_free);
  g_object_unref (self->json);
  g_free (self->effects);
  g_free (self->copy_path);
  g_free (self);
}
