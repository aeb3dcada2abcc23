#!/usr/bin/env bash
# survey.sh BUILD [DRIVER...]   Runs glfx-survey on other drivers, and prints a table.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$1
folder=$build-drivers
mesa=$folder/mesa/usr/lib/x86_64-linux-gnu
chromium=$folder/angle/usr/lib/chromium
arm=$folder/arm64
arm_libraries=$arm/usr/lib/aarch64-linux-gnu

declare -A modes=(
  [llvmpipe]=record [mesa]=pixels [softpipe]=pixels [zink]=pixels [angle]=pixels
  [radeonsi]=compile [r600]=compile [nouveau]=compile [v3d]=compile [panfrost]=compile
  [freedreno]=compile [r300]=lesser [vc4]=lesser [lima]=lesser
)
drivers=(mesa softpipe zink angle radeonsi r600 nouveau v3d panfrost freedreno r300 vc4 lima)
(($# == 1)) || drivers=("${@:2}")

build_for_arm() {
  cat >"$folder/arm64.ini" <<END
[binaries]
c = ['clang', '--target=aarch64-linux-gnu', '--sysroot=$arm']
c_ld = 'lld'
ar = 'ar'
pkgconfig = 'pkg-config'
[properties]
sys_root = '$arm'
pkg_config_libdir = ['$arm_libraries/pkgconfig', '$arm/usr/share/pkgconfig']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
  [[ -e $folder/build/build.ninja ]] ||
    meson setup --cross-file "$folder/arm64.ini" -Dbuildtype=plain -Dvision=disabled "$folder/build" "$here/../.."
  ninja -C "$folder/build" gst/libgstglfx.so tests/drivers/glfx-survey
  mkdir -p "$folder/plugins"
  ln -sf "$arm_libraries"/gstreamer-1.0/libgst{coreelements,videotestsrc,opengl}.so "$folder/plugins"
}

# Newer Chromiums have ANGLE inside, and only stubs of its libraries.
link_angle() {
  [[ $(stat -Lc %s "$chromium/libGLESv2.so") -gt 1000000 ]] || return 1
  ln -sf libEGL.so "$chromium/libEGL.so.1"
  ln -sf libGLESv2.so "$chromium/libGLESv2.so.2"
}

# on DRIVER PROGRAM ARGUMENT...   A PROGRAM with a slash is a path in the build.
on() (
  local driver=$1 program=$2
  shift 2
  [[ $program != */* ]] || program=$build/$program
  export GST_PLUGIN_PATH=$build/gst GST_REGISTRY=$folder/registry.bin MESA_SHADER_CACHE_DISABLE=true
  case $driver in
    llvmpipe) ;;
    softpipe) export GALLIUM_DRIVER=softpipe ;;
    mesa) export LD_LIBRARY_PATH=$mesa ;;
    zink)
      sed "s|\"[^\"]*libvulkan_lvp.so\"|\"$mesa/libvulkan_lvp.so\"|" \
        "$folder"/mesa/usr/share/vulkan/icd.d/lvp_icd*.json >"$folder/lavapipe.json"
      export LD_LIBRARY_PATH=$mesa VK_ICD_FILENAMES=$folder/lavapipe.json GALLIUM_DRIVER=zink \
        LIBGL_ALWAYS_SOFTWARE=1 GLFX_DEBUG=as-gpu
      ;;
    angle)
      export LD_LIBRARY_PATH=$chromium:$folder/angle/usr/lib/x86_64-linux-gnu GST_GL_API=gles2 \
        ANGLE_DEFAULT_PLATFORM=swiftshader GST_GL_WINDOW=egl GLFX_DEBUG=as-gpu
      ;;
    radeonsi) export LD_LIBRARY_PATH=$mesa LD_PRELOAD=$mesa/libamdgpu_noop_drm_shim.so ;;
    nouveau) export LD_LIBRARY_PATH=$mesa LD_PRELOAD=$mesa/libnouveau_noop_drm_shim.so ;;
    r300) export LD_LIBRARY_PATH=$mesa LD_PRELOAD=$mesa/libradeon_noop_drm_shim.so ;;
    r600)
      export LD_LIBRARY_PATH=$mesa LD_PRELOAD=$mesa/libradeon_noop_drm_shim.so \
        RADEON_GPU_ID=CEDAR MESA_LOADER_DRIVER_OVERRIDE=r600
      ;;
    *)
      export GST_PLUGIN_PATH=$folder/build/gst GST_PLUGIN_SYSTEM_PATH=$folder/plugins \
        GST_REGISTRY=$folder/registry-$driver.bin GST_REGISTRY_FORK=no ORC_CODE=backup
      exec "$folder"/qemu/usr/bin/qemu-aarch64-static -L "$arm" -E "LD_LIBRARY_PATH=$arm_libraries" \
        -E "LD_PRELOAD=$arm_libraries/lib${driver}_noop_drm_shim.so" "$folder/build/${program#"$build"/}" "$@"
      ;;
  esac
  exec "$program" "$@"
)

# Writes the driver's log and its row of the table.
survey() {
  local driver=$1 mode=${modes[$1]} log=$folder/$1.log checked=Pixels
  if [[ $driver == angle ]] && ! link_angle; then
    echo "| \`$driver\` | | Skipped: this Chromium has no libraries | | | |" >"$folder/$driver.row"
    return
  fi
  GLFX_SURVEY=$mode GLFX_SURVEY_FRAMES=$folder/frames GST_GL_PLATFORM=egl GST_GL_WINDOW=egl-device \
    on "$driver" tests/drivers/glfx-survey >"$log" 2>&1 || touch "$folder/$driver.failed"

  local cases ran refused
  cases=$(grep -c '^case' "$log" || true)
  ran=$(grep -c '^ran' "$log" || true)
  refused=$(grep -c '^refused' "$log" || true)
  [[ $mode == record || $mode == pixels ]] || checked='Compiled only'
  printf "| \`%s\` | %s | %s | %s | %s | %s |\n" "$driver" \
    "$(sed -n '/^renderer/{s/^renderer: //; s/ *(.*//; p; q}' "$log")" "$checked" "$ran" "$refused" \
    "$((cases - ran - refused))" >"$folder/$driver.row"
}

# Xvfb draws in software, so a GPU must win there, but not against a GL sink's window.
check_choice_of_device() {
  local sink expected choice
  for choice in fakesink:AMD glimagesink:llvmpipe; do
    sink=${choice%:*} expected=${choice#*:}
    [[ $(on radeonsi xvfb-run -a gst-launch-1.0 -v videotestsrc num-buffers=1 ! glfxbin effects=vignette ! "$sink" 2>&1) == *"renderer = $expected"* ]] ||
      { echo "With $sink on Xvfb, the renderer is not $expected" >&2 && return 1; }
  done
}

"$here/unpack.sh" "$folder"
build_for_arm >"$folder/build.log" || { cat "$folder/build.log" && exit 1; }
rm -f "$folder"/*.failed
mkdir -p "$folder/frames"
survey llvmpipe
for driver in "${drivers[@]}"; do
  (($(jobs -r | wc -l) < $(nproc))) || wait -n
  survey "$driver" &
done
wait

status=0
printf '| Driver | Renderer | Checked | Ran | Refused | Failed |\n|---|---|---|--:|--:|--:|\n'
for driver in llvmpipe "${drivers[@]}"; do
  cat "$folder/$driver.row"
done
for driver in llvmpipe "${drivers[@]}"; do
  [[ -e $folder/$driver.failed ]] || continue
  echo "$driver failed: see $folder/$driver.log" >&2
  status=1
done
check_choice_of_device || status=1
exit "$status"
