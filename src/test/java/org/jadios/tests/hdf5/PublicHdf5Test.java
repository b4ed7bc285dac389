package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.CALLED_DAMAGED;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.REFUSED;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.RIGHT;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.WRONG;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The HDF5 and netCDF-4 files that other people's codes wrote read as they do in h5py. The outcomes are listed in
 * {@code target/public-hdf5.txt}. {@code -Dhdf5.folder} names another folder of files.
 */
@Tag("slow")
class PublicHdf5Test {
    @Test
    void everyDatasetAndAttributeIsAsH5pyReadsIt(@TempDir Path scratch) throws IOException {
        Path shared = Tools.root().resolveSibling("shared").resolve("public-hdf5");
        Path folder = Path.of(System.getProperty("hdf5.folder", shared.toString()));
        Tools.require(Files.isDirectory(folder), "the public HDF5 files are not in " + folder);
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(file -> file.toString().matches(".*\\.(h5|hdf5|he5|h5ad|nc4?)"))
                    .sorted()
                    .toList();
        }
        H5pyComparison comparison = new H5pyComparison(files, scratch);
        files.forEach(file -> comparison.compare(file, file));
        Path report = Files.createDirectories(Tools.root().resolve("target")).resolve("public-hdf5.txt");
        Files.writeString(
                report, files.size() + " files\n" + comparison.report().replace(folder + "/", ""));

        assertThat(comparison.lines(WRONG, CALLED_DAMAGED).size())
                .as("wrong or called damaged; see %s", report)
                .isZero();
        assertThat(comparison.datasets(RIGHT))
                .as("datasets that read; see %s", report)
                .isPositive()
                .isGreaterThanOrEqualTo(99 * comparison.datasets(REFUSED));
    }
}
