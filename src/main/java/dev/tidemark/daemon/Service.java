package dev.tidemark.daemon;

/** Something that lives as long as a daemon does, such as the web page. It brings its own threads. */
public interface Service extends AutoCloseable {
    /** Called once, before any job runs, and perhaps while the warehouse is down. A fault here ends the daemon. */
    void start(Daemon daemon);

    /** Called when {@link Daemon#setup} has begun to give an edited configuration. A fault here is logged. */
    default void reconfigure() {}

    /** Called once the runs have stopped, also when {@link #start} failed. It has two seconds or so. */
    @Override
    void close();
}
