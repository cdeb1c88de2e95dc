# How a tick becomes a run:
#
#   tick-<job>.<n> (Quartz) --+-> job-<job> -> a row of tidemark.queue -> queue -> turn -> direct:run (job.yaml)
#   sweep (ticks still owed) -+                 ^
#                                               +-- files (triggers.yaml), `then`, and `run` through JMX
#
# Every daemon has all these routes. They agree through the warehouse alone: see control/queue.sql.
# DaemonRoutes binds the beans that they name, and starts those with `autoStartup: false` once the jobs have routes.

# One route for each cron expression of a job. Quartz keeps nothing: its store is in memory.
- routeTemplate:
    id: tick
    parameters: [{name: job}, {name: trigger}, {name: cron}, {name: zone}]
    from:
      uri: "quartz:ticks/{{trigger}}?cron=RAW({{cron}})&trigger.timeZone=RAW({{zone}})"
      steps:
        - to: "direct:job-{{job}}?block=false&failIfNoConsumers=false"

# The route job-<job>. It is stopped while the job is paused, and stopping it through JMX pauses the job.
# tidemark.tick queues a tick once, however many daemons bring it, and merges it into one that is still waiting.
- routeTemplate:
    id: job
    parameters: [{name: job}]
    route:
      routePolicyRef: pausing
      from:
        uri: "direct:job-{{job}}"
        steps:
          - doTry:
              steps:
                - setBody: {constant: "{{job}}"}
                - bean: {ref: ticks, method: arguments}
                - to: "sql:select tidemark.tick(:#job, :#at::timestamptz, :#following::timestamptz)?dataSource=#pool"
              doCatch:
                - exception: [java.lang.Exception]
                  steps:
                    # The tick stays owed, and the sweep brings it again.
                    - bean: {ref: faults, method: "handleException(${exception})"}

# Offers each entry whose turn it is to this daemon, which passes on another agent's job, or when its hands are full.
- route:
    id: queue
    autoStartup: false
    from:
      uri: "sql:select id, name from tidemark.claimable order by id"
      parameters: {dataSource: "#pool", initialDelay: 0, delay: 200, exceptionHandler: "#faults"}
      steps:
        - setBody:
            method: {ref: turns, method: "offer(${body[id]}, ${body[name]})"}
        - filter:
            simple: "${body} != null"
            steps:
              - wireTap: {uri: "direct:turn", executorService: turnThreads}

# An entry whose run died is claimable again, so failover takes this same route, and resumes that run.
- route:
    id: turn
    from:
      uri: direct:turn                    # body: a Turn
      steps:
        - doTry:
            steps:
              - filter:
                  # Begins the run and links the entry to it, unless another daemon was quicker.
                  simple: "${body.claim}"
                  steps:
                    # Through direct:run (job.yaml), exactly as from the command line.
                    - setVariable:
                        name: report
                        method: {ref: engine, method: "serve(${body.claimed})"}
                    # Closes the entry, and after a good run queues the job that `then` names.
                    - bean: {ref: turns, method: "finish(${body}, ${variable.report})"}
            doCatch:
              - exception: [java.lang.Throwable]
                steps:
                  - bean: {ref: faults, method: "handleException(${exception})"}
            doFinally:
              steps:
                - bean: {ref: turns, method: end}

# Brings this daemon in line with the configuration file, the warehouse and the clock.
- route:
    id: sweep
    autoStartup: false
    from:
      uri: timer:sweep
      parameters: {delay: 0, period: 500, exceptionHandler: "#faults"}
      steps:
        # Puts an edit of the file in force, and adds or removes the routes that are made from templates.
        - bean: {ref: jobRoutes, method: followConfiguration}
        # Gives each new or edited schedule its first tick in tidemark.schedule.
        - bean: {ref: ticks, method: declare}
        # Stops or starts job-<job>, wherever the job was paused or resumed.
        - bean: {ref: jobRoutes, method: followPauses}
        # The ticks that Quartz did not deliver: no daemon ran, the warehouse was down, or the clocks skipped the time.
        - split:
            method: {ref: ticks, method: owed}
            steps:
              - toD: {uri: "direct:job-${body}?block=false&failIfNoConsumers=false"}
        # Cuts short this daemon's runs that have lost their lock, so that whoever resumes them need not wait.
        - bean: {ref: turns, method: abandonLost}
        # Logs load.stale.
        - bean: {ref: staleness, method: check}
        # /health is good for as long as sweeps get this far.
        - bean: {ref: daemon, method: swept}

# Deletes the runs and events that are older than keep_history.
- route:
    id: prune
    autoStartup: false
    from:
      uri: timer:prune
      parameters: {delay: 0, period: 1000, exceptionHandler: "#faults"}
      steps:
        - bean: {ref: pruning, method: prune}

# Starts a round of direct:notify (notify.yaml) for each receiver with alerts that are due, and waits for none.
- route:
    id: alerts
    autoStartup: false
    from:
      uri: timer:alerts
      parameters: {delay: 0, period: 500, exceptionHandler: "#faults"}
      steps:
        - process: {ref: sendAlerts}
