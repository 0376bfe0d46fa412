public virtual int ShelfCount(){return shelves.Count;}
public virtual void Water(Plant plant, int litres){if (litres < 0){throw new ArgumentOutOfRangeException();}plant.Soak(litres);}
public virtual double MeanWeight(double[] weights){double total = 0;for (int i = 0; i < weights.Length; i++){total += weights[i];}return total / weights.Length;}
public bool IsRipe(Fruit fruit){return fruit != null && fruit.GetDays() >= minDays;}
public virtual string Label(string name, int row){StringBuilder text = new StringBuilder();text.Append(name);text.Append(row);return text.ToString();}
public virtual Seed TakeSeed(){Seed first = tray[0];tray.RemoveAt(0);return first;}
public virtual int LastFrost(int[] lows){int day = lows.Length - 1;if (day >= 0 && lows[day] > 0){day = day - 1;}return day;}
public virtual void Resize(int width, int depth){this.width = width;this.depth = depth;area = width * depth;}
