package org.jadios.tests.hdf5;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** What the tests of the HDF5 engine share: IOs, and the programs that judge a file. */
final class Hdf5 {
    private Hdf5() {}

    /** Returns an IO with parameters such as {@code "Checksums=Off Threads=1"}. {@code Deflate=T} compresses T. */
    static AdiosIO io(Communicator comm, String options) {
        AdiosIO io = Adios.create(comm).declareIO("test");
        for (String option : options.isEmpty() ? new String[0] : options.split(" ", -1)) {
            String[] pair = option.split("=", 2);
            if (pair[0].equals("Deflate")) {
                for (String variable : pair[1].split(",", -1)) {
                    io.addOperation(variable, "blosc", Map.of("compressor", "zlib"));
                }
            } else {
                io.setParameter(pair[0], pair[1]);
            }
        }
        return io;
    }

    /** Returns an IO for this rank alone. */
    static AdiosIO io(String options) {
        return io(Communicator.self(), options);
    }

    /** Runs one of the tests' scripts, with h5py, netCDF4 and ADIOS2 at hand, and returns what it printed. */
    static String python(String script, Object... arguments) {
        Path path = Tools.root().resolve("src/test/resources/hdf5").resolve(script);
        return tool("python", List.of("-B", "-X", "utf8", path), List.of(arguments));
    }

    /** Runs a program that comes with ADIOS2, such as {@code h5dump}, and returns what it printed. */
    static String tool(String program, Object... arguments) {
        Object[] parts = new Object[arguments.length + 2];
        parts[0] = List.of("env", "UCX_TLS=self,sm");
        parts[1] = Tools.adios2(Tools.ADIOS2, program);
        System.arraycopy(arguments, 0, parts, 2, arguments.length);
        return Command.run(parts).checkedOut();
    }
}
