package dev.weir.styles.models;

import java.math.BigDecimal;
import java.util.List;

public record Line(String sku, int quantity, BigDecimal price, List<Line> parts) {}
