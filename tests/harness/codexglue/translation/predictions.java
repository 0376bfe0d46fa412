public final int shelfCount() {return shelves.size();}
public void water(Plant plant, int litres) {if (litres < 0) {throw new IllegalArgumentException("litres: " + litres);}plant.soak(litres);}
public double meanWeight(double[] weights) {double sum = 0;for (int i = 0; i < weights.length; ++i) {sum = sum + weights[i];}return sum / weights.length;}
public boolean isRipe(Fruit fruit) {return fruit != null && fruit.getDays() >= minDays;}
public String label(String name, int row) {StringBuilder builder = new StringBuilder();builder.append(name);builder.append(row);return builder.toString();}
public Seed takeSeed() {Seed first = tray.get(0);tray.remove(0);count = count - 1;return first;}
public int lastFrost(int[] lows) {int day = lows.length - 1;while (day >= 0 && lows[day] > 0) {day = day - 1;}return day;}
public void resize(int width, int depth) {this.width = width;this.depth = depth;}
