NVCC = nvcc
# The link driver, unless the archiver is asked for.
AR = $(CC)
ARFLAGS = -shared -o

ifneq ($(shell ./probe.sh nvcc),yes)
  $(error the probe found no GPU compiler)
endif

app: main.o backend.o libplain.a
	$(CXX) -fopenmp --coverage $^ -o $@ -L/usr/local/cuda/lib64 -lcudart
main.o: main.cu
	$(NVCC) -Xcompiler -fopenmp,--coverage,-flto,-mfpmath=sse -c $<
backend.o:
	ln -sf backend.cpp.Cuda backend.cpp
	ln -sf backend.h.Cuda backend.h
	$(CXX) -I/usr/local/cuda/include -c backend.cpp
libplain.a: plain.o
	$(AR) $(ARFLAGS) $@ $^
