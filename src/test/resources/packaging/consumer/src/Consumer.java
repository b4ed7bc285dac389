import java.nio.file.Path;
import java.util.Arrays;
import org.jadios.*;

/** A program outside the checkout: two ranks write a dataset, and one reads it. */
public class Consumer {
    public static void main(String[] args) {
        Path path = Path.of(args[0]);
        ThreadRanks.run(2, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("consumer");
            io.addOperation("x", "zstd", java.util.Map.of());
            Variable<int[]> x = io.defineVariable("x", DataType.INT32, Shape.joinedRows());
            try (WriteEngine out = io.openWriter(path)) {
                out.beginStep();
                out.put(x, new int[] {comm.rank(), 7});
                out.endStep();
            }
        });
        System.out.println(Arrays.toString(Adios.read(path, "x", DataType.INT32)));
    }
}
