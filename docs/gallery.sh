#!/usr/bin/env bash
# Renders docs/pictures, and writes docs/gallery.md. "./dev gallery" builds glfx and runs this.
set -euo pipefail
docs=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$docs"/pictures/sources/* "$docs"/../shaders/examples/* .

convert() {
  ffmpeg -nostdin -v error -y "$@"
}

# pair NAME SOURCE EFFECTS writes docs/pictures/NAME.jpg: the source, and the result at 3 seconds.
pair() {
  glfx-render --overwrite --start=3 "$2" after.png "$3"
  convert -i "$2" -i after.png -frames:v 1 -q:v 3 -pix_fmt yuvj420p -bitexact -filter_complex \
    '[0]scale=-2:280,format=rgb24,pad=iw+6:color=white[a];[1]scale=-2:280,format=rgb24[b];[a][b]hstack' \
    "$docs/pictures/$1.jpg"
}

# film NAME SOURCE EFFECTS writes docs/pictures/NAME.webp: the source and the result, moving.
film() {
  glfx-render --overwrite "$2" after.mp4 "$3"
  convert -i "$2" -i after.mp4 -c:v libwebp_anim -loop 0 -quality 65 -filter_complex \
    '[0]scale=-2:216,pad=iw+6:color=white[a];[1]scale=-2:216[b];[a][b]hstack,fps=10' "$docs/pictures/$1.webp"
}

# As pair, with a section of the gallery. The first argument is the page that explains the effect.
show() {
  pair "${@:2}"
  printf '\n## [%s](%s)\n\n![Before and after](pictures/%s.jpg)\n\n    %s\n' "$2" "$1" "$2" "$4" >>gallery.md
}

cat >gallery.md <<'END'
<!-- Written by "./dev gallery". Edit gallery.sh, not this page. -->

# Gallery

Each picture shows the input, and then the result of the `EFFECTS` below it in
`glfx-render IN OUT 'EFFECTS'`. The sources have [credits](pictures/README.md).
END

glfx-render dusk.jpg lights.png 'fireflies count=60 size=2.5'
glfx-render astronaut.jpg upright.png 'fit width=192 height=340 fill=crop centre-x=0.44'
glfx-render dusk.jpg slide.mp4 \
  'overlay image=astronaut.jpg y=0.15 corner=12 animate=x:0=0.05,2.6=0.05,2.9=0.7'
convert -i coffee.jpg -vf crop=180:120:210:160,scale=450:300 close.png
convert -loop 1 -r 1 -t 4 -i coffee.jpg -c:v libx265 -x265-params log-level=error -vf \
  format=gbrp,zscale=tin=709:pin=709:t=smpte2084:p=2020:m=2020_ncl:npl=300,format=yuv420p10le \
  -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc hdr.mp4
convert -f lavfi -i color=0x00b140 -frames:v 1 green.png
glfx-render astronaut.jpg green-screen.png 'background image=green.png'
convert -f lavfi -i color=0xeef0f4:size=480x320 -frames:v 1 -vf \
  'drawtext=font=monospace:fontsize=26:fontcolor=black:x=24:y=70:line_spacing=24:text=$ deploy --verbose
user    = demo
token   = 7f3a-c41e-99b0
uploading...' screen.png

show blurs.md blur astronaut.jpg 'blur radius=12'
show blurs.md lensblur lights.png 'grade exposure=2 ! lensblur radius=9'
show blurs.md motionblur astronaut.jpg 'motionblur length=40 angle=-20'
show blurs.md radialblur astronaut.jpg 'radialblur centre-x=0.44 centre-y=0.33 strength=0.2'
show blurs.md spinblur coffee.jpg 'spinblur centre-x=0.48 centre-y=0.33 angle=25'
show blurs.md#pixelation pixelate astronaut.jpg 'pixelate size=15'
show coverage.md#redaction redact astronaut.jpg 'redact roi=face style=mosaic'
show vision.md background astronaut.jpg 'background radius=24'
show coverage.md#keying key green-screen.png '[ maskmix second=dusk.jpg | key ]'
show coverage.md#masks maskmix coffee.jpg 'maskmix second=dusk.jpg mask=astronaut-mask.png'
show framing.md#fit fit upright.png 'fit width=604 height=340'
show framing.md#overlay overlay dusk.jpg \
  'overlay image=astronaut.jpg x=0.55 width=0.4 corner=12 outline=3 shadow=12'
show looks.md#theatre theatre astronaut.jpg 'theatre subject=@person centre-x=0.45 centre-y=0.4'
show looks.md#bloom bloom dusk.jpg 'bloom threshold=0.15 radius=64 intensity=16'
show looks.md#grade grade astronaut.jpg 'grade contrast=1.2 saturation=0.1 temperature=0.6'
show looks.md#hdr tonemap hdr.mp4 tonemap
show looks.md#vignette vignette astronaut.jpg 'vignette amount=1 softness=0.7'
show looks.md#sharpen sharpen close.png 'sharpen amount=2.5 radius=6'
show looks.md#grain grain dusk.jpg 'grain amount=0.1 size=2'
show looks.md#frame-blending frameblend slide.mp4 'frameblend duration=0.5'
show looks.md#water-fog-and-fireflies water dusk.jpg 'water level=0.67 ripple=3'
show looks.md#water-fog-and-fireflies fog dusk.jpg 'fog level=0.52'
show looks.md#water-fog-and-fireflies fireflies dusk.jpg 'fireflies size=4'
show shaders.md shader astronaut.jpg 'shader fragment-location=edges.frag'
show syntax.md group dusk.jpg \
  '[ fireflies size=4 ! water level=0.67 ripple=3 | fog backdrop=false density=0.3 ]'
mv gallery.md "$docs"

# For the README and the cookbook.
convert -i astronaut.jpg -i astronaut-mask.png -filter_complex '[1][0]scale2ref[m][p];[p][m]alphamerge' figure.png
walk="'W/2-w/2+W/5*clip(1.5*sin(t*2*PI/5),-1,1)':H-h"
convert -f lavfi -i color=0xb8c4c8:size=960x540 -i coffee.jpg -frames:v 1 -filter_complex \
  '[1]scale=180:-2,pad=iw+16:ih+16:8:8:white[p];[0][p]overlay=40:50,drawbox=780:0:180:540:0x6a7880:fill,vignette' room.jpg
for place in room dusk; do
  convert -loop 1 -t 5 -i $place.jpg -i figure.png -pix_fmt yuv420p -filter_complex \
    "[0]scale=960:-2,crop=960:540,setsar=1[a];[1]scale=-2:440[b];[a][b]overlay=$walk" $place.mp4
done
printf '%s\n' '$ deploy --verbose' 'Reading the settings' 'owner  jane.doe@example.com' 'Building 14 targets' \
  'server 192.0.2.41' 'All checks have passed' 'token  9fK2xQ7vLm4TzR8wYb3NcH6d' 'Uploading the archive' \
  'Mail to ops@example.org' 'Done in 42 seconds' >terminal.txt
convert -f lavfi -i color=0xeef0f4:size=640x360:duration=5 -pix_fmt yuv420p -vf \
  "drawtext=font=monospace:fontsize=26:textfile=terminal.txt:line_spacing=30:x=24:y='24-110*(1-cos(t*2*PI/5))'" scroll.mp4
film faces room.mp4 'redact roi=face style=oval'
film call room.mp4 'background image=dusk.jpg ! fit centre-on=face zoom=1.4'
film secrets scroll.mp4 'redact roi=email,ip,key'
film short dusk.mp4 'fit width=304 height=540 centre-on=face'
pair password screen.png 'redact box=178,158,236,38 '
pair chain astronaut.jpg 'blur quality=4 directions=12 radius=4 ! radialblur centre-x=0.45 centre-y=0.3'
pair oval astronaut.jpg \
  'blur radius=20 region-invert=true region-shape=ellipse region-feather=30 box=20%,0,50%,120%'

convert -loop 1 -t 8 -i dusk.jpg -i astronaut.jpg -pix_fmt yuv420p -filter_complex \
  "[0]scale=960:540,setsar=1[a];[1]split[p][q];[p]scale=-2:330[b];[q]scale=-2:170,hflip[c];[a][b]overlay=60:210[d];
  [d][c]overlay=960-90*t:250" interview.mp4
glfx-render --review page.html interview.mp4 hidden.mp4 'redact roi=face style=oval'
echo '<script>document.querySelector("[name=visible]").click(); views[0].goTo(50000);
  review.folder = "footage"; downloads.value = "Downloads"; showCommand()</script>' >>page.html
chromium --headless --no-sandbox --window-size=1280,860 --timeout=3000 --screenshot=page.png page.html 2>/dev/null
convert -i page.png -q:v 3 -pix_fmt yuvj420p -bitexact "$docs/pictures/review.jpg"

"$docs/showreel.sh" reel.mp4
convert -i reel.mp4 -vf setpts=PTS/1.5,fps=12,scale=-2:320 -c:v libwebp_anim -loop 0 -quality 70 "$docs/pictures/showreel.webp"
