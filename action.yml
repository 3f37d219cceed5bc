name: blastradius
description: Fails a pull request for the advisories that it adds and the call sites that it breaks in other repositories.
branding: {icon: target, color: red}

inputs:
  path:
    description: The repository's folder.
    default: .
  base:
    description: >-
      The revision to compare with. Without one, every finding counts and no diff is examined.
      On a pull request's merge commit, the default is that commit's first parent.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on:
    description: The lowest severity that fails (low, medium, high, critical or none).
    default: high
  index:
    description: A team index, as a file or a PostgreSQL URL, that holds the consumers.
    default: ""
  comment:
    description: "With true, posts the report on the pull request and keeps it up to date. The job needs pull-requests: write."
    default: "false"
  token:
    description: The token that posts the comment.
    default: ${{ github.token }}
  download:
    description: With true, passes --download.
    default: "false"

outputs:
  sarif:
    description: The folder of SARIF files, for github/codeql-action/upload-sarif.
    value: ${{ steps.run.outputs.sarif }}
  comment:
    description: A Markdown file with what the job summary shows.
    value: ${{ steps.run.outputs.comment }}

runs:
  using: composite
  steps:
    - name: Fetch
      id: fetch
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/fetch"
    - uses: actions/cache/restore@v4
      id: cache
      if: steps.fetch.outputs.key
      with:
        path: ${{ runner.temp }}/blastradius/bin
        key: ${{ steps.fetch.outputs.key }}
    - uses: actions/setup-go@v6
      if: steps.fetch.outputs.key && steps.cache.outputs.cache-hit != 'true'
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build
      if: steps.fetch.outputs.key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/blastradius/bin/" ./cmd/blastradius
    # Saved at once, since a cache is otherwise saved only when the job passes.
    - uses: actions/cache/save@v4
      if: steps.fetch.outputs.key && steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/blastradius/bin
        key: ${{ steps.fetch.outputs.key }}
    - name: Check
      id: run
      shell: bash
      env:
        TREE: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        INDEX: ${{ inputs.index }}
        COMMENT: ${{ inputs.comment }}
        TOKEN: ${{ inputs.token }}
        DOWNLOAD: ${{ inputs.download }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        FROM_FORK: ${{ github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository }}
      run: |
        out=$RUNNER_TEMP/blastradius
        mkdir -p "$out/sarif"
        : > "$out/comment.md"
        printf '%s\n' "sarif=$out/sarif" "comment=$out/comment.md" >> "$GITHUB_OUTPUT"
        # Names from the repository are printed, and must not pass for workflow commands.
        pause=$RANDOM$RANDOM$RANDOM
        echo "::stop-commands::$pause"
        # The event's base may be older than the merge commit, which would then be blamed for what main has gained since.
        if [[ -n $BASE && $BASE == "$EVENT_BASE" && $(git -C "$TREE" rev-parse --quiet --verify HEAD^2) == "$EVENT_HEAD" ]]; then
          BASE=$(git -C "$TREE" rev-parse HEAD^1)
        fi
        commands=(check ${BASE:+impact})
        skipped=""
        if [[ -n $BASE && -z $INDEX && $FROM_FORK == true ]]; then
          commands=(check)
          skipped="Skipped: a pull request from a fork gets no secrets, and so no index. What it breaks in other repositories is not known."
        fi
        worst=0
        [[ $DOWNLOAD == true ]] || DOWNLOAD=""
        for command in "${commands[@]}"; do
          status=0
          TOKEN="" "$out/bin/blastradius" "$command" --fail-on "$FAIL_ON" ${DOWNLOAD:+--download} ${BASE:+--base "$BASE"} ${INDEX:+--index "$INDEX"} \
            --output "sarif=$out/sarif/$command.sarif" --output "markdown=$out/$command.md" -- "$TREE" || status=$?
          worst=$((status > worst ? status : worst))
          if [[ -f $out/$command.md ]]; then
            { printf '## blastradius %s\n\n' "$command"; cat "$out/$command.md"; echo; } >> "$out/comment.md"
          fi
        done
        echo "::$pause::"
        if [[ -n $skipped ]]; then
          echo "::warning title=blastradius impact::$skipped"
          printf '## blastradius impact\n\n%s\n' "$skipped" >> "$out/comment.md"
        fi
        cat "$out/comment.md" >> "$GITHUB_STEP_SUMMARY"
        if [[ $COMMENT == true && -n $PULL_REQUEST ]] && ! STATUS=$worst bash "$GITHUB_ACTION_PATH/.github/action/comment" "$out/comment.md"; then
          echo "::warning title=blastradius::The comment was not posted. The job needs pull-requests: write, which a fork's pull request does not get."
        fi
        exit "$worst"
