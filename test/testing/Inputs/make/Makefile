NVCC = nvcc
STEP = 1

app: main.o libsums.a
	$(CXX) $^ -L/usr/local/cuda/lib64 -lcudart -o $@
libsums.a: sums.o
	ar rcs $@ $^
sums.o: sums.cu
	$(NVCC) -DSTEP=$(STEP) -c $< -o $@
main.o: main.cpp
	$(CXX) -c $< -o $@
check: app
	./app
