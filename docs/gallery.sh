#!/usr/bin/env bash
# Renders the pictures of the README and the docs. "./dev gallery" builds the plugin and runs this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/pictures/sources"

# picture NAME SOURCE EFFECTS writes docs/pictures/NAME.jpg.
picture() {
  gst-launch-1.0 -q filesrc "location=$2" ! gdkpixbufdec ! glfxbin "effects=$3" \
    ! videoconvert ! video/x-raw,format=RGB ! jpegenc quality=85 ! filesink "location=../$1.jpg"
  echo "docs/pictures/$1.jpg"
}

picture original coffee.jpg 'grade'
picture blur coffee.jpg 'blur radius=12'
picture radialblur coffee.jpg 'radialblur centre-x=0.48 centre-y=0.35 strength=0.2'
picture motionblur coffee.jpg 'motionblur length=40 angle=-20'
picture pixelate coffee.jpg 'pixelate'
picture redact coffee.jpg 'redact style=mosaic region-x=0.28 region-y=0.04 region-width=0.41 region-height=0.5'
picture maskmix coffee.jpg \
  'grade exposure=-3 saturation=0 ! maskmix second=coffee.jpg mask=horse-mask.png mask-wave=0.01'
picture key green-screen.png '[ region-x=0.35 [ maskmix second=coffee.jpg | key ] ]'
picture theatre horse.png 'theatre centre-x=0.6 centre-y=0.3 radius=12'
picture bloom coffee.jpg 'grade exposure=-0.3 ! bloom threshold=0.55 radius=32 intensity=2'
picture grade coffee.jpg 'grade exposure=0.4 contrast=1.15 saturation=0.15 temperature=0.5'
picture vignette coffee.jpg 'vignette amount=0.9'
picture water dusk.jpg 'water level=0.67 ripple=3'
picture fog dusk.jpg 'fog level=0.52'
picture fireflies dusk.jpg 'fireflies size=4'
picture group dusk.jpg \
  '[ fireflies size=4 ! water level=0.67 ripple=3 | fog backdrop=false density=0.3 ]'
picture shader coffee.jpg 'shader fragment-location=../../../shaders/examples/edges.frag'

# For the cookbook.
picture privacy-zone coffee.jpg \
  'redact style=fill region-x=0.6 region-y=0 region-width=0.4 region-height=0.4'
picture portrait-blur coffee.jpg "blur radius=20 region-invert=true region-shape=ellipse \
  region-feather=30 region-x=0.25 region-y=0.05 region-width=0.47 region-height=0.8"
picture mask-blur green-screen.png \
  '[ maskmix second=coffee.jpg | key ] ! blur radius=20 mask=horse-mask.png region-invert=true'
