/* box-file, as programs and spreadsheets write it. */

#include "suite.h"

enum {
  WIDTH = 64,
  HEIGHT = 48
};

static void
assert_boxes (Rig *rig, const Box *boxes, gsize n_boxes, gint frame)
{
  g_autoptr (Picture) actual = coverage_measure (rig, WIDTH, HEIGHT, NULL, 0);
  g_autoptr (Picture) expected = coverage_of_boxes (WIDTH, HEIGHT, boxes, n_boxes);

  assert_within (actual, expected, 0, "frame %d", frame);
}

/* The sample is never edited: it stands for the files that users have stored. */
GST_START_TEST (the_first_format_is_read_in_any_order_of_frames)
{
  static const struct {
    Box boxes[2];
    gsize count;
  } frames[] = {
    { { { 0, 20, 8, 4 } }, 1 },
    { { { 8, 20, 8, 4 } }, 1 },
    { { { 16, 20, 8, 4 }, { 4, 4, 8, 8 } }, 2 },
    { { { 24, 20, 8, 4 }, { 4, 4, 8, 8 } }, 2 },
    { { { 32, 20, 8, 4 } }, 1 },
    { { { 50, 30, 10, 10 } }, 1 },
    { { { 32, 0, 16, 6 } }, 1 },
    { .count = 0 },
  };
  g_autoptr (Rig) rig =
      rig_new ("glfxredact box-file=\"%s\"", source_path ("tests/data/boxes-1.csv"));

  for (gint i = 0; i < 8; i++) {
    const gint frame = i * 3 % 8;

    if (i > 0)
      rig_seek (rig, frame * RIG_FRAME_DURATION);
    assert_boxes (rig, frames[frame].boxes, frames[frame].count, frame);
  }
}
GST_END_TEST

static const gchar *const spellings[] = {
  "start,end,x,y,width,height,follow,glfx-follow\n0.04,0.08,8.25,6,20,10,yes,No\n",
  "start,end,x,y,width,height\n0.04,0.08,8.25,6,20,10\n",
  "\xef\xbb\xbfStart;END;X;Y;Width;Height\r\n0,04;0,08;8,25;6;20;10\r\n;;;;;\r\n",
  "Caf\xe9 \"shots\", take 2\n\nheight,width,y,x,notes,end,start\n\n10,20,6,8.25,\"a, "
  "\"\"b\"\"\nc\",0:00.08,0:00.04",
  "sep=;\r\"start\";\"end\";\"x\";\"y\";\"width\";\"height\"\r\"00:00:00,04\";\"\";\"8,25\";\"6\";"
  "\"20\";\"10\"\r",
  "start\tend\tx\ty\twidth\theight\n0.04\t\t8.25\t6\t20\t10\t\t\n",
  " start , end , x , y , width , height , Frame Width , frame_height\n 0.05 , , \"16,5\" , 12 , "
  "40 , 20 , 128 , 96 \n",
};

GST_START_TEST (a_spreadsheet_may_save_it_as_it_likes)
{
  g_autoptr (Rig) rig =
      rig_new_bin ("redact box-file='%s'", temp_text ("boîtes à cacher.csv", spellings[__i__]));

  for (gint frame = 0; frame < 3; frame++)
    assert_boxes (rig, &(Box){ 8.25, 6, 20, 10 }, frame == 1, frame);
}
GST_END_TEST

#define HEADER "start,end,x,y,width,height,note\n"

static const struct {
  const gchar *text, *cause;
} faults[] = {
  { "", "no column \"start\"" },
  { "start;end;x;y;w;height\n0;1;1;1;1;1\n", "no column \"width\"" },
  { "start,end,x,y,width,height,X\n", ":1: there are two columns called x" },
  { HEADER "0,1,1,1,1,1\n\n0,1,one,1,1,1\n", ":4: x must be a number" },
  { HEADER "0,1,1,1,1\n", ":2: height must be a number" },
  { HEADER ",1,1,1,1,1\n", ":2: start must be" },
  { HEADER "2,1,1,1,1,1\n", ":2: the row ends before it starts" },
  { HEADER "0,1,1,1,0,1\n", ":2: width must be above 0" },
  { HEADER "0,5,1,5,1,1,8,8\n", ":2: the row has more cells" },
  { HEADER "0,1,\"1,200\",1,1,1\n", "thousands" },
  { HEADER "0,1,1,1,1,1,\"open\n0,1,9,9,1,1\n", "a quote is not closed" },
  { HEADER "0,1,1,1,1,1\n" HEADER, ":3: start must be" },
  { HEADER "0,1,1,1,1,1\n0,1,9000,1,1,1\n", "The box in line 3" },
  { "start,end,x,y,width,height,glfx-follow\n0,,1,1,9,9,maybe\n",
      ":2: glfx-follow must be yes or no" },
  { "start,end,x,y,width,height,glfx-follow\n0,1,1,1,9,9,YES\n", ":2: a row is followed" },
  { "start,end,x,y,width,height,frame-width\n0,1,1,1,1,1,640\n", ":2: frame-height" },
};

GST_START_TEST (a_bad_row_is_an_error_with_its_line)
{
  g_autofree gchar *error =
      effects_error ("redact box-file=%s", temp_text ("bad.csv", faults[__i__].text));

  assert_mentions (error, faults[__i__].cause);
}
GST_END_TEST

GST_START_TEST (a_row_that_nothing_follows_is_an_error)
{
  g_autoptr (Rig) rig = rig_new ("glfxredact box-file=%s",
      temp_text (
          "follow.csv", "start,end,x,y,width,height,glfx-follow\n0,1,1,1,9,9,\n5,,1,1,9,9,yes\n"));
  g_autoptr (Picture) input = scene_ramps (WIDTH, HEIGHT);
  g_autofree gchar *error = rig_error (rig, input);

  assert_mentions (error, "Nothing follows the box in line 3");
}
GST_END_TEST

/* A row that lasts all the time must not hide the others from the search. */
GST_START_TEST (a_million_rows_are_the_limit)
{
  g_autoptr (GString) text = g_string_new (HEADER "0,50000,60,40,4,4\n");

  for (gint i = 1; i < 1000000; i++) {
    const gint frame = (gint64) i * 7919 % 1000000;

    g_string_append_printf (text, "%d.%02d,,%d,2,4,4\n", frame / 25, frame % 25 * 4, frame % 50);
  }

  g_autoptr (Rig) rig = rig_new ("glfxredact box-file=%s", temp_text ("many.csv", text->str));
  assert_boxes (rig, &(Box){ 60, 40, 4, 4 }, 1, 0);
  for (gint frame = 1; frame < 1000000; frame += 111111) {
    rig_seek (rig, frame * RIG_FRAME_DURATION);
    assert_boxes (rig, (const Box[]){ { 60, 40, 4, 4 }, { frame % 50, 2, 4, 4 } }, 2, frame);
  }

  g_autofree gchar *error = effects_error (
      "blur box-file=%s", temp_text ("many.csv", g_string_append (text, "0,,1,1,1,1")->str));
  assert_mentions (error, "limit of 1,000,000 rows");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, the_first_format_is_read_in_any_order_of_frames);
  add_table_test (tests, a_spreadsheet_may_save_it_as_it_likes, spellings);
  add_table_test (tests, a_bad_row_is_an_error_with_its_line, faults);
  tcase_add_test (tests, a_row_that_nothing_follows_is_an_error);
  tcase_add_test (tests, a_million_rows_are_the_limit);
}
