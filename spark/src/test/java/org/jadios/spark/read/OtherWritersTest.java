package org.jadios.spark.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.spark.read.Datasets.rows;

import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jadios.spark.support.OtherFileSystem;
import org.jadios.spark.support.SparkTestBase;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Test;

/** Tables of what ADIOS2 and h5py write. */
class OtherWritersTest extends SparkTestBase {
    private static final String ADIOS2 = """
            import sys, adios2, numpy as np
            for engine in ("BP3", "BP4", "BP5"):
                io = adios2.Adios().declare_io(engine)
                io.set_engine(engine)
                with adios2.Stream(io, f"{sys.argv[1]}/{engine}.bp", "w") as out:
                    for step in range(2):
                        out.begin_step()
                        out.write("T", np.array([[5.0, np.nan, 1.0 + step]]), [2, 3], [1, 0], [1, 3])
                        out.write("n", np.arange(6, dtype=np.int8).reshape(2, 3) - 2, [2, 3], [0, 0], [2, 3])
                        out.end_step()
            """;

    private static final String H5PY = """
            import sys, h5py, numpy as np
            with h5py.File(sys.argv[1], "w") as out:
                rows = np.zeros(3, dtype=[("id", "<u2"), ("at", ">f4", (2,)), ("name", "S4")])
                rows["id"], rows["at"], rows["name"] = [1, 2, 65535], [[1, 2], [3, 4], [5, 6]], [b"a", b"bb", b"c"]
                out["table"] = rows
                out["label"] = np.array(["x", "yy", "z"], dtype=h5py.string_dtype())
                out["scalar"] = 2.5
                out["arrays"] = np.ones(2, dtype=[("a", "i4", (2,)), ("b", "i4", (1, 3))])
                out.create_dataset("grid/T", data=np.arange(600.0).reshape(20, 30), chunks=(7, 8), compression="gzip")
                out["grid/T"].attrs["units"] = "K"
            """;

    @Test
    void everyBpFormatOfAdios2() {
        Command.run(Tools.adios2(Tools.ADIOS2, "python"), "-c", ADIOS2, dir).checkedOut();

        for (String engine : new String[] {"BP3", "BP4", "BP5"}) {
            Path dataset = dir.resolve(engine + ".bp");
            Dataset<Row> table = jadios().load(dataset.toString());
            assertThat(rows(table.where("step = 1 and i1 > 0")))
                    .as(engine)
                    .containsExactly("1 0 1 null -1", "1 0 2 null 0", "1 1 1 NaN 2", "1 1 2 2.0 3");
            assertThat(rows(table.selectExpr("min(T)", "max(T)", "count(T)")))
                    .as(engine)
                    .containsExactly("1.0 NaN 6");
            assertThat(rows(jadios().load(OtherFileSystem.url(dataset))
                            .where("T > 100")
                            .select("step", "n")))
                    .as(engine)
                    .containsExactly("0 2", "1 2");
        }
    }

    @Test
    void compoundsStringsAndChunksOfH5py() {
        Path file = dir.resolve("a.h5");
        Command.run(Tools.hdf5("python"), "-c", H5PY, file).checkedOut();

        for (String path : new String[] {file.toString(), OtherFileSystem.url(file)}) {
            Dataset<Row> table = jadios().option("variables", "table,label").load(path);
            assertThat(table.columns()).containsExactly("step", "i0", "table/at", "table/id", "table/name", "label");
            assertThat(rows(table.where("`table/id` > 1")))
                    .containsExactly("0 1 (3.0, 4.0) 2 bb yy", "0 2 (5.0, 6.0) 65535 c z");
            assertThat(rows(jadios().option("variables", "scalar").load(path).drop("i0")))
                    .containsExactly("0 2.5");
            assertThat(rows(jadios().option("variables", "arrays").load(path).where("i0 = 1")))
                    .containsExactly("0 1 (1, 1) ((1, 1, 1))");
            Dataset<Row> grid = jadios().option("variables", "grid/*").load(path);
            assertThat(grid.schema().apply("grid/T").metadata().getString("units"))
                    .isEqualTo("K");
            assertThat(rows(grid.where("i0 > 5 and i1 != 9")
                            .selectExpr("count(*)", "count_if(`grid/T` = 30 * i0 + i1)")))
                    .containsExactly("406 406");
        }
    }
}
