package org.jadios.spark;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.spark.hadoop.DatasetAddress;
import org.jadios.spark.read.TableLayout;

/**
 * Lets SQL name a dataset by its path, which Spark does by itself only for its own formats. With the setting {@code
 * spark.sql.catalog.jadios=org.jadios.spark.JadiosCatalog}, a table is {@code jadios.`heat.bp`} or {@code jadios.`heat.bp`.`T,u`}.
 */
public final class JadiosCatalog implements TableCatalog {
    private String name = "jadios";
    private Map<String, String> options = Map.of();

    @Override
    public void initialize(String catalogName, CaseInsensitiveStringMap catalogOptions) {
        name = catalogName;
        options = catalogOptions.asCaseSensitiveMap();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Table loadTable(Identifier table) {
        String[] before = table.namespace();
        if (before.length > 1) {
            throw new UsageException("Name a table as %s.`path` or %s.`path`.`variables`, and not as %s.%s"
                    .formatted(name, name, name, table));
        }
        Map<String, String> all = new HashMap<>(options);
        all.put("path", before.length == 0 ? table.name() : before[0]);
        DatasetAddress address = DatasetAddress.of(new CaseInsensitiveStringMap(all));
        return new JadiosTable(TableLayout.of(address, before.length == 0 ? null : table.name()));
    }

    @Override
    public Identifier[] listTables(String[] namespace) {
        return new Identifier[0];
    }

    @Override
    public Table alterTable(Identifier table, TableChange... changes) {
        throw onlyReads();
    }

    @Override
    public boolean dropTable(Identifier table) {
        throw onlyReads();
    }

    @Override
    public void renameTable(Identifier from, Identifier to) {
        throw onlyReads();
    }

    private UnsupportedException onlyReads() {
        return new UnsupportedException("The catalog " + name + " only reads datasets");
    }
}
