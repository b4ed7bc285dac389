package org.jadios.tests.hdf5;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Runs the outside programs that judge or edit an HDF5 file. */
final class Hdf5 {
    private Hdf5() {}

    /** Runs one of the tests' scripts, with h5py, netCDF4 and ADIOS2 at hand, and returns what it printed. */
    static String python(String script, Object... arguments) {
        Path path = Tools.root().resolve("src/test/resources/hdf5").resolve(script);
        return tool("python", List.of("-B", "-X", "utf8", path), List.of(arguments));
    }

    /** Runs one of the tests' scripts with the h5py of HDF5 2. */
    static void pythonOfHdf5Two(String script, Object... arguments) {
        Path path = Tools.root().resolve("src/test/resources/hdf5").resolve(script);
        Command.run(Tools.hdf5("python"), "-B", path, List.of(arguments)).checkedOut();
    }

    /** Returns the words that start a JVM without the jars that match a pattern. */
    static List<String> without(String jars, Class<?> main, String... options) {
        List<String> words = new ArrayList<>(Tools.java(main, options));
        int path = words.indexOf("-cp") + 1;
        words.set(
                path,
                Arrays.stream(words.get(path).split(File.pathSeparator, -1))
                        .filter(jar -> !jar.matches(jars))
                        .collect(Collectors.joining(File.pathSeparator)));
        return words;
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
