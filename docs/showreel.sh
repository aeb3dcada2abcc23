#!/usr/bin/env bash
# showreel.sh OUT.mp4 [FILE] shows one labelled effect after another, on a portrait or on FILE.
set -euo pipefail
docs=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
portrait=$docs/pictures/sources/astronaut.jpg
output=$(realpath -m -- "$1")
seconds=2

# Where the portrait's face and figure are. In a FILE, nothing here looks for them.
hidden='Hide a face|redact style=mosaic cells=7 box=29%,4%,31%,52%'
behind='Blur the background|background subject=astronaut-mask.png animate=radius:0=0,1=40'
if (($# > 1)); then
  hidden='Hide a box|redact style=mosaic cells=7 box=30%,20%,40%,60%'
  behind='Blur outside an oval|blur box=25%,5%,50%,90% region-shape=ellipse region-feather=40'
  behind+=' region-invert=true animate=radius:0=0,1=40'
fi
scenes=(
  'The original|grade'
  "$hidden"
  "$behind"
  'Radial blur|radialblur centre-x=0.44 centre-y=0.33 animate=strength:smooth(0=0,1=0.3,2=0)'
  'Stage light|theatre intensity=0.6 vignette=1 centre-y=0.35 animate=centre-x:smooth(0=0.1,2=0.8)'
  'Pixelate|pixelate animate=size:0=1,2=48'
  'Water and fireflies|grade exposure=-1.5 temperature=-0.6 ! fireflies count=50 ! water level=0.72'
  'Your own shader|shader fragment-location=edges.frag animate=mix:0=0,1=1'
)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
glfx-render --no-audio --duration=$seconds -- "${2-$portrait}" "$work/start.mp4" 'fit height=540'
cd "$work"
cp "$docs/pictures/sources/astronaut-mask.png" "$docs/../shaders/examples/edges.frag" .

# A layer holds its last frame, which gives the shortest clip its full time.
glfx-render start.mp4 first.png grade
glfx-render --duration=$seconds --layer clip=start.mp4 first.png clip.mp4 'maskmix second=@clip'

# The encoder's times would start again with each scene's segment.
pipeline=(
  concat name=reel ! identity single-segment=true
  ! x264enc speed-preset=veryfast pass=qual vbv-buf-capacity=0 ! mp4mux ! filesink location=reel.mp4
)
for scene in "${scenes[@]}"; do
  pipeline+=(
    filesrc location=clip.mp4 ! decodebin ! glfxbin "effects=${scene#*|}"
    ! textoverlay "text=${scene%%|*}" 'font-desc=Sans Bold 16' shaded-background=true ! reel.
  )
done
gst-launch-1.0 -q "${pipeline[@]}"
mv reel.mp4 "$output"
