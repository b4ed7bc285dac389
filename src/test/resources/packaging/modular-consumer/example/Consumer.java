package example;

import java.nio.file.Path;
import java.util.Arrays;
import org.jadios.*;
import org.jadios.mpi.Mpi;

/** A modular program in which two ranks write a dataset, and one reads it. Arguments: threads|mpi DATASET CONFIGURATION. */
public class Consumer {
    public static void main(String[] args) {
        Path path = Path.of(args[1]);
        RankTask task = comm -> {
            AdiosIO io = Adios.create(comm, Path.of(args[2])).declareIO("consumer");
            Variable<int[]> x = io.defineVariable("x", DataType.INT32, Shape.joinedRows());
            int[] mine = new int[1000];
            Arrays.fill(mine, 7 + comm.rank());
            try (WriteEngine out = io.openWriter(path)) {
                out.beginStep();
                out.put(x, mine);
                out.endStep();
            }
            if (comm.rank() == 0) {
                try (ReadEngine in = Adios.open(path)) {
                    Variable<int[]> stored = in.variable("x", DataType.INT32);
                    int[] all = in.get(stored, Selection.all());
                    String form = in.operators(stored, 0).isEmpty() ? "plain" : "compressed";
                    System.out.println(all.length + " values, " + all[0] + " to " + all[all.length - 1] + ", " + form);
                }
            }
        };
        if (args[0].equals("mpi")) {
            Mpi.run(task);
        } else {
            ThreadRanks.run(2, task);
        }
    }
}
