#include "vision/screen/imaging.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace
{

/* Optical flow looks this many pixels around the area. */
constexpr int FLOW_REACH = 96;
constexpr int MAX_CORNERS = 48, MIN_CORNERS = 4;
/* A corner counts if following it back ends within so many pixels of where it began. */
constexpr double MAX_ROUND_TRIP = 1;

cv::Mat
wrap (GlfxGrey grey)
{
  return { grey.height, grey.width, CV_8U, grey.data, static_cast<size_t> (grey.stride) };
}

cv::Mat
find_edges (GlfxGrey grey, GlfxFeature feature)
{
  cv::Mat edges;

  cv::Sobel (wrap (grey), edges, CV_32F, 1, feature == GLFX_CORNERS, 3, 1, 0, cv::BORDER_REPLICATE);
  return edges;
}

double
median (std::vector<double> &values, double otherwise)
{
  const auto middle = values.begin () + static_cast<std::ptrdiff_t> (values.size () / 2);

  std::nth_element (values.begin (), middle, values.end ());
  return values.empty () ? otherwise : *middle;
}

/* Median flow: each pair of corners gives a scale and a turn, and each corner then a shift. */
void
move_pose (const std::vector<cv::Point2d> &from, const std::vector<cv::Point2d> &to, GlfxPose *pose)
{
  std::vector<double> scales, turns, xs, ys;

  for (size_t i = 0; i < from.size (); i++) {
    for (size_t k = 0; k < i; k++) {
      const cv::Point2d before = from[i] - from[k], after = to[i] - to[k];

      scales.push_back (cv::norm (after) / cv::norm (before));
      turns.push_back (atan2 (before.cross (after), before.dot (after)));
    }
  }

  const double scale = median (scales, 1), turn = median (turns, 0);
  for (size_t i = 0; i < from.size (); i++) {
    const cv::Point2d arm = (cv::Point2d (pose->centre.x, pose->centre.y) - from[i]) * scale;

    xs.push_back (to[i].x + arm.x * cos (turn) - arm.y * sin (turn));
    ys.push_back (to[i].y + arm.x * sin (turn) + arm.y * cos (turn));
  }
  *pose = { { median (xs, 0), median (ys, 0) }, pose->scale * scale, pose->angle + turn };
}

} // namespace

void
glfx_grey_resize (GlfxGrey from, GlfxGrey to)
{
  cv::Mat out = wrap (to);

  cv::resize (wrap (from), out, out.size (), 0, 0,
      to.height < from.height ? cv::INTER_AREA : cv::INTER_CUBIC);
}

void
glfx_grey_extract (GlfxGrey from, GlfxPose pose, GlfxGrey to)
{
  const double c = pose.scale * cos (pose.angle), s = pose.scale * sin (pose.angle);
  /* OpenCV counts from the centre of the first pixel. */
  const double x = 0.5 - to.width / 2., y = 0.5 - to.height / 2.;
  const cv::Matx23d map (
      c, -s, pose.centre.x - 0.5 + c * x - s * y, s, c, pose.centre.y - 0.5 + s * x + c * y);
  cv::Mat out = wrap (to);

  cv::warpAffine (wrap (from), out, map, out.size (), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
      cv::BORDER_REPLICATE);
}

guint
glfx_grey_match (GlfxGrey image, GlfxGrey pattern, GlfxFeature feature, GlfxPeak *peaks, guint most)
{
  cv::Mat scores;
  guint count = 0;

  if (pattern.width < 2 || pattern.height < 1 || image.width < pattern.width ||
      image.height < pattern.height)
    return 0;
  if (feature != GLFX_BRIGHTNESS)
    cv::matchTemplate (
        find_edges (image, feature), find_edges (pattern, feature), scores, cv::TM_CCORR_NORMED);
  else
    cv::matchTemplate (wrap (image), wrap (pattern), scores, cv::TM_CCOEFF_NORMED);

  for (cv::Point at; count < most; count++) {
    double score;

    cv::minMaxLoc (scores, nullptr, &score, nullptr, &at);
    if (score <= 0)
      break;
    peaks[count] = { at.x, at.y, score };
    /* Clear the neighbourhood of this peak, so that its slopes are not taken for further peaks. */
    cv::rectangle (scores, at - cv::Point (2, 2), at + cv::Point (2, 2), 0, cv::FILLED);
  }
  return count;
}

gboolean
glfx_grey_flow (GlfxGrey before, GlfxGrey after, GlfxArea area, GlfxPose *pose)
{
  const cv::Rect frame (0, 0, before.width, before.height);
  const cv::Rect box = cv::Rect (area.x, area.y, area.width, area.height) & frame;
  const cv::Rect around =
      (box - cv::Point (FLOW_REACH, FLOW_REACH) + cv::Size (2 * FLOW_REACH, 2 * FLOW_REACH)) &
      frame;
  std::vector<cv::Point2f> corners, there, back;
  std::vector<cv::Point2d> from, to;
  std::vector<uchar> went, returned;

  if (!box.empty ())
    cv::goodFeaturesToTrack (wrap (before) (box), corners, MAX_CORNERS, 0.02, 3);
  if (corners.size () < MIN_CORNERS)
    return FALSE;
  for (cv::Point2f &corner : corners)
    corner += cv::Point2f (box.tl () - around.tl ());

  const cv::Mat first = wrap (before) (around), second = wrap (after) (around);
  cv::calcOpticalFlowPyrLK (first, second, corners, there, went, cv::noArray (), { 15, 15 });
  cv::calcOpticalFlowPyrLK (second, first, there, back, returned, cv::noArray (), { 15, 15 });
  for (size_t i = 0; i < corners.size (); i++) {
    if (went[i] && returned[i] && cv::norm (back[i] - corners[i]) <= MAX_ROUND_TRIP) {
      from.emplace_back (cv::Point2d (corners[i]) + cv::Point2d (around.tl ()));
      to.emplace_back (cv::Point2d (there[i]) + cv::Point2d (around.tl ()));
    }
  }
  if (from.size () < MIN_CORNERS)
    return FALSE;
  move_pose (from, to, pose);
  return TRUE;
}

GArray *
glfx_grey_label (GlfxGrey mask, gint32 *labels)
{
  cv::Mat numbers (mask.height, mask.width, CV_32S, labels), stats, centroids;
  const int count = cv::connectedComponentsWithStats (wrap (mask), numbers, stats, centroids);
  GArray *areas = g_array_new (FALSE, FALSE, sizeof (GlfxArea));

  for (int i = 0; i < count; i++) {
    const int *row = stats.ptr<int> (i);
    const GlfxArea area = { row[cv::CC_STAT_LEFT], row[cv::CC_STAT_TOP], row[cv::CC_STAT_WIDTH],
      row[cv::CC_STAT_HEIGHT] };

    g_array_append_val (areas, area);
  }
  return areas;
}
