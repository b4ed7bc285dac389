package org.jadios;

/**
 * A writer whose steps appear under the dataset's name only when it says so, for output that is of no use unless it is
 * complete. Closing it before {@link #publish} discards them, and leaves at that name what was there.
 */
public interface DraftEngine extends WriteEngine {
    /**
     * Waits until the committed steps are on disk, and then makes them the dataset, in one step that replaces any old one.
     * The files of a series move one by one. No reader can open it meanwhile, nor after a crash until a repair or the next
     * writer has brought back all the old files or all the new. Later steps are added as by any writer. Called between steps.
     * Collective.
     */
    void publish();
}
