#include <iostream>
#include <numeric>
#include <vector>

extern "C" void relax(double *field, int size, int steps);

int main() {
  std::vector<double> field(1000);
  relax(field.data(), field.size(), 100);
  std::cout << "total " << std::accumulate(field.begin(), field.end(), 0.0) << '\n';
}
