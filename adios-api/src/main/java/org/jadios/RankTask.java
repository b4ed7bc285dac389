package org.jadios;

/** What every rank of a run does. */
@FunctionalInterface
public interface RankTask {
    /** Does one rank's work. An exception that leaves it fails the waits of all the other ranks. */
    void run(Communicator comm) throws Exception;
}
