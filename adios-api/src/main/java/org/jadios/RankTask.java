package org.jadios;

/** The code that every rank of a parallel run executes, given its communicator. */
@FunctionalInterface
public interface RankTask {
    /** Does one rank's work. An exception that leaves it fails the waits of all the other ranks. */
    void run(Communicator comm) throws Exception;
}
