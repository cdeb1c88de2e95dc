# A run of a job or of one load. The command line and the daemon both enter here.

- route:
    id: run
    from:
      uri: direct:run                     # body: the Run
      steps:
        - bean: {ref: runs, method: useOwnConnection}
        - to:
            uri: "sql:select name, value from tidemark.settings"
            parameters: {outputHeader: settings}
        - to:
            uri: "sql:classpath:dev/tidemark/control/waiting-overrides.sql"
            parameters: {outputHeader: overrides}
        - bean: {ref: runs, method: "takeSettings(${body}, ${header.settings}, ${header.overrides})"}
        - split:
            method: {ref: runs, method: steps}
            stopOnException: true
            steps:
              - to: direct:step

# A failure ends up in the step's record, not in the exchange: later steps with `always: true` must still get here.
- route:
    id: step
    from:
      uri: direct:step                    # body: a StepRun
      steps:
        - choice:
            when:
              - method: {ref: steps, method: isParallel}
                steps:
                  - to: direct:parallel
            otherwise:
              steps:
                # Not at all if the step is skipped, and again after a fault that passes.
                - loop:
                    doWhile: true
                    method: {ref: steps, method: wantsAttempt}
                    steps:
                      - to: direct:attempt
                - bean: {ref: steps, method: finish}

- route:
    id: attempt
    from:
      uri: direct:attempt
      steps:
        - doTry:
            steps:
              - bean: {ref: steps, method: beginAttempt}
              - choice:
                  when:
                    - method: {ref: steps, method: isSql}
                      steps:
                        - bean: {ref: steps, method: runSql}
                    - method: {ref: steps, method: isUserRoute}
                      steps:
                        - bean: {ref: steps, method: callUserRoute}
                  otherwise:
                    steps:
                      - to: direct:load
            doCatch:
              - exception: [java.lang.Throwable]
                steps:
                  - bean: {ref: steps, method: failed}

- route:
    id: parallel
    from:
      uri: direct:parallel
      steps:
        - split:
            method: {ref: steps, method: lanes}
            parallelProcessing: true
            executorService: laneThreads
            steps:
              - setVariable: {name: lane, simple: "${body}"}
              - loop:
                  doWhile: true
                  simple: "${variable.lane.takesAnother}"
                  steps:
                    - setBody: {simple: "${variable.lane.step}"}
                    - to: direct:step
