package org.jadios.tests.hdf5;

import java.nio.file.Path;
import org.jadios.RankTask;
import org.jadios.ThreadRanks;
import org.jadios.mpi.Mpi;
import org.jadios.tests.steps.Steps;

/** A program that appends {@link Steps} to a file, and prints {@code ended N} after each. */
final class StepsProgram {
    private StepsProgram() {}

    /** Takes the file, the columns, the options, the number of steps, and {@code mpi} unless the ranks are to be 2 threads. */
    public static void main(String[] args) {
        Steps steps = new Steps(Integer.parseInt(args[1]), args[2]);
        RankTask task = comm -> steps.append(comm, Path.of(args[0]), Long.parseLong(args[3]), step -> {
            if (comm.rank() == 0) {
                System.out.print("ended " + step + "\n");
                System.out.flush();
            }
        });
        if (args.length > 4) {
            Mpi.run(task);
        } else {
            ThreadRanks.run(2, task);
        }
    }
}
