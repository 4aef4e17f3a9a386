#!/usr/bin/env bash
# Generates the example clips, synthesised with flite and eSpeak NG.
set -euo pipefail
cd "$(dirname "$0")"
temporary_directory=$(mktemp -d)
trap 'rm -r "$temporary_directory"' EXIT

# Writes $1.flac, padded with silence and mixed with pink noise of amplitude $2 for realism.
write_clip() {
    ffmpeg -v error -y -i "$temporary_directory/speech.wav" \
        -f lavfi -i "anoisesrc=c=pink:a=$2:r=16000:seed=1" \
        -filter_complex "[0]aresample=16000,adelay=60,apad=pad_dur=0.08[s];[s][1]amix=duration=first:normalize=0" \
        -sample_fmt s16 -fflags +bitexact -map_metadata -1 "$1.flac"
    echo "Made $1.flac"
}

flite -voice slt -t "seven" -o "$temporary_directory/speech.wav"
write_clip seven 0.004
flite -voice rms -t "zero" -o "$temporary_directory/speech.wav"
write_clip zero-in-noise 0.15
espeak-ng -v en-us -s 140 -m -w "$temporary_directory/speech.wav" \
    'three <break time="350ms"/> one <break time="350ms"/> four'
write_clip three-one-four 0.004

# The Training page's data set: ten digits in ten voices, with FSDD's file naming.
mkdir -p digits
for voice in awb rms slt kal16 m1 m3 m7 f2 f4 Andy; do
    for digit in {0..9}; do
        case $voice in
            awb | rms | slt | kal16)
                flite -voice "$voice" -t "$digit" -o "$temporary_directory/speech.wav"
                ;;
            *) espeak-ng -v "en-us+$voice" -w "$temporary_directory/speech.wav" "$digit" ;;
        esac
        ffmpeg -v error -y -i "$temporary_directory/speech.wav" \
            -ar 8000 -sample_fmt s16 -fflags +bitexact \
            -af silenceremove=1:0:-55dB:stop_periods=1:stop_duration=0.15:stop_threshold=-55dB \
            -map_metadata -1 -metadata_header_padding 0 "digits/${digit}_${voice}_0.flac"
    done
done
