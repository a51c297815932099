FROM python:3.11-slim-bookworm

# PyPI's torch brings several GB of CUDA libraries, which only a GPU worker needs.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /source/
RUN pip install --no-cache-dir --constraint /source/constraints.txt --index-url "$TORCH_INDEX" torch

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[deep,s3]" \
    && rm -r /source \
    && useradd --create-home ustrack \
    && install -d -o ustrack -m 700 /data \
    && install -d -o ustrack /secrets

USER ustrack
ENV USTRACK_HOME=/data HF_HOME=/data/hub PYTHONUNBUFFERED=1
VOLUME /data
ENTRYPOINT ["ustrack"]
