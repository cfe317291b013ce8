#!/usr/bin/env bash
# Usage: soak.sh UNDERSTUDY [RUNS [EXAMPLE_RUNS [CHECK…]]]
# Repeats runs under full CPU load. Fails if a run ends in an error, or its verdicts differ from the first run's.
set -euo pipefail
understudy=$1 runs=${2:-30} example_runs=${3:-10} selection=("${@:4}")
output_directory=evidence/soak-$(date -u +%Y-%m-%dT%H-%M-%SZ)
mkdir -p "$output_directory"

# One busy loop per core. Each exits when this script does, even if the script is killed.
for _ in $(seq "$(getconf _NPROCESSORS_ONLN)"); do
  (while kill -0 $$ 2>/dev/null; do :; done) &
done

print_verdicts() {
  node -e 'for (const { id, verdict, parts = [] } of require(process.argv[1]).checks)
    console.log(id, verdict, ...parts.map((part) => part.name + "=" + part.verdict))' "$PWD/$1/record.json"
}

touch "$output_directory/failures"
# repeat_runs NAME TIMES ARGUMENTS…
repeat_runs() {
  local run out status
  for run in $(seq "$2"); do
    out=$output_directory/$1-$run status=0
    "$understudy" "${@:3}" --label "$1" --out "$out" >"$out.log" 2>&1 || status=$?
    echo "$1 $run/$2: exit $status"
    if ((status > 1)) || ! diff <(print_verdicts "$output_directory/$1-1") <(print_verdicts "$out"); then
      echo "see $out.log" | tee -a "$output_directory/failures"
    fi
  done
}

repeat_runs panel "$runs" demo "${selection[@]}" &
panel_pid=$!
for config in examples/*/understudy.yaml; do
  [[ -f $(dirname "$config")/requirements.txt ]] || continue
  repeat_runs "$(basename "$(dirname "$config")")" "$example_runs" run core --config "$config"
done
wait $panel_pid
failure_count=$(wc -l <"$output_directory/failures")
echo "$failure_count runs differed from the first or ended in an error. The records are in $output_directory."
((failure_count == 0))
